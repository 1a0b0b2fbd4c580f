"""Putting a bundle into `.claude/` and taking it out: plan first, from what is on disk, then apply the plan."""
