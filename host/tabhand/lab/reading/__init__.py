"""Measures the page reader: its speed, and its coverage of Chrome's accessibility tree."""
