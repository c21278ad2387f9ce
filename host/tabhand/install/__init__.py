"""Finding browsers, registering the host, and checking the chain."""
