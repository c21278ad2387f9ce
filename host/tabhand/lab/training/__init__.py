"""Rebuilds the built-in model's weights from fixtures/training. Needs the `train` extra."""
