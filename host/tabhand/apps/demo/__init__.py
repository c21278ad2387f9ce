"""A small shop with a login, on which to try Tabhand."""
