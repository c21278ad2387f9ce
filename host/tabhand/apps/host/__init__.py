"""The native messaging host, which the browser starts."""
