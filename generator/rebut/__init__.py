"""The generator: load, check, render, install, and run protocols from the shell."""
