"""Page graphs of real apps: recorded in a browser, then replayed and learnt from without one."""
