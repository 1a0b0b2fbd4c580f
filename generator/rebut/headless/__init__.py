"""The host with no lead: each seat is a process, and the referee's core says which is due."""
