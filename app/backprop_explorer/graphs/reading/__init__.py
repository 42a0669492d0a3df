"""From text to a Program. The text is parsed and walked, and never executed."""
