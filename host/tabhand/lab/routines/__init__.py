"""Benchmarks of routines."""
