"""A run's result, in each format that a person or a program reads."""
