"""Questions about a page, exports of its lists, and goals about other tabs. No I/O."""
