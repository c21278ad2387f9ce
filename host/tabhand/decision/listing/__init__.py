"""Lists of records: which rows a phrase picks, and how to reach the rest of the list. No I/O."""
