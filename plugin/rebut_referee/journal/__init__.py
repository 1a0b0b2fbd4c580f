"""The OpenSpec journal: one package behind the hooks, `rebut journal` and the skill's script."""
