"""From a goal's text to its tree. No other package reads a whole goal."""
