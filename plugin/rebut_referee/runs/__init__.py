"""Runs: the pure core joined to the store and the project. Every host works through these modules."""
