"""An experiment and its parts: validation, limits, presets and edits."""
