"""What is known of each site: its pages, the ways between them, and the search for a page."""
