"""The policies that choose the next step."""
