"""Native messaging and the control socket."""
