"""Lessons, and the figures and tools in them."""
