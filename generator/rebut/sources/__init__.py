"""Reading YAML, JSON and front matter so that every fault can be shown where it stands."""
