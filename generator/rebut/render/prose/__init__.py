"""Each protocol in words: a page for people, and a manual for a model on a host with no referee."""
