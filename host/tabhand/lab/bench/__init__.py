"""Benchmarks of the whole product: suites of episodes, a runner, and a report."""
