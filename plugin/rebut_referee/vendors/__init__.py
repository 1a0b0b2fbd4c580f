"""Seats on other vendors' programs, for both hosts."""

ROLE_FILE = "role-{}.md"
"""Where in a run's scratch folder a hook leaves the role prompt for a ticket."""
