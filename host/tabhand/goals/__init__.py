"""From a sentence to steps, values and constraints."""
