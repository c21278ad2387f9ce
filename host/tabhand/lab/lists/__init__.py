"""`tabhand bench lists`: counts, sums, exports and bulk jobs on every kind of list."""
