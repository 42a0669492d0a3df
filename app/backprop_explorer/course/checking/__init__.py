"""Finding the mistake in a learner's own gradients."""
