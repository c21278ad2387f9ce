"""No write without a card: controls that look harmless, judged by what reaches their server."""
