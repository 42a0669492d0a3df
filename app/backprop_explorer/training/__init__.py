"""Training in slices, races, scores, diagnoses and pictures."""
