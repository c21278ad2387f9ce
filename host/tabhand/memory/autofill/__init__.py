"""Goals that refer to the saved details. Free of I/O."""
