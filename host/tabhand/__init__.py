"""Tabhand: a local browser assistant for tabs where you are logged in."""

__version__ = "0.1.0"
