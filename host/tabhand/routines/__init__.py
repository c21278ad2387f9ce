"""Routines: a run or a recording, saved as YAML and replayed through the loop."""
