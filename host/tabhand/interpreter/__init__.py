"""Carries out a goal's tree: `goals.py` has the table of handlers, and each kind of node a file."""
