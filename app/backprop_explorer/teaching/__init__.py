"""What the engine's numbers mean: steps, explanations, presets, lessons and exercises."""
