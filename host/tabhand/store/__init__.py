"""What Tabhand keeps on disk."""
