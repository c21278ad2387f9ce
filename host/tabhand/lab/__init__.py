"""Benchmarks and training. Needs the `lab` extra, and is left out of the wheel."""
