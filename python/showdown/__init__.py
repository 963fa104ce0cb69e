"""Card-game evaluations for language models."""
