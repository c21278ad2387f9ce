"""Goals that refer to an earlier run. Free of I/O."""
