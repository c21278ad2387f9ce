"""The loop, its interfaces, validation and stop rules. Nothing here does I/O."""
