"""From specs to compiled protocols: load, check, resolve."""
