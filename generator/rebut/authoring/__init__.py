"""Help for people who write protocols: starting a spec, and seeing what one would do."""
