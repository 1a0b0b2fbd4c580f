"""How the referee reads and writes the user's project."""
