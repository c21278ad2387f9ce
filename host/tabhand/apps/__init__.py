"""The programs: command line, native host and HTTP server."""
