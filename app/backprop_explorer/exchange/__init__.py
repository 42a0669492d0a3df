"""Experiment files, imported models and exports."""
