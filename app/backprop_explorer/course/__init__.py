"""Lessons, practice and homework."""
