"""Checkpoints to test with, and the benchmark of Laya's speed. These need the `torch` extra."""
