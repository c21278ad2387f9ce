"""What a page holds: its lists, their typed tables, and queries over them."""
