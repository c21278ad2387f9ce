"""What a goal asks for, as data."""
