"""Backpropagation through a program that the user types."""
