"""One pass, step by step: its timeline, its explanations, and the rules compared."""
