"""Carries out a plan's tasks. Each is a generator: it yields a step, and is resumed on the next page."""
