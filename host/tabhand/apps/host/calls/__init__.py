"""A module for each feature's calls; see `routes`."""
