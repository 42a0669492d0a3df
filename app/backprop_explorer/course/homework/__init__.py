"""Homework: its sheets, what students hand in, and the marks for a class."""
