"""Carries a run to a proved end: what each change must leave behind, and whether the site stored it."""
