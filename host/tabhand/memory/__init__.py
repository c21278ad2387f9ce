"""What Tabhand keeps for its user: past runs, saved details and corrections."""
