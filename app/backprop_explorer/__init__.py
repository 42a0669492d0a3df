"""Backpropagation, down to each number."""
