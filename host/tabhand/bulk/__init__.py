"""One command on many rows of a list: read the goal, find the way, list the rows on a card, keep count."""
