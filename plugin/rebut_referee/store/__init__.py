"""The store: one append-only event log for each run."""
