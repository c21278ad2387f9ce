"""Benchmarks and training. Needs the `lab` extra."""
