"""The host that runs the referee inside Claude Code's hooks."""
