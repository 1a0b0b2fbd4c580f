"""What kind of text a file holds, and whether it is still valid as that kind."""
