"""Checks of what Claude Code will load, for the faults that it would pass over in silence."""
