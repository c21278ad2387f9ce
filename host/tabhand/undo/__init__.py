"""Reversing what a run did."""
