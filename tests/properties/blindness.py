"""Whose words each step's brief may hold, written out by hand. "own x" is what the same seat said in step x.

A seat that is replaced is told its own past, so a row also lists what its seat's earlier steps saw and said.
"""

_CRITIQUES = ["target", "attack", "lens-review"]
_DEBATE = {
    "attack": ["target"],
    "lens-review": ["target"],
    "defend": _CRITIQUES,
    "rebut": [*_CRITIQUES, "defend"],
    "reply": [*_CRITIQUES, "defend", "rebut"],
    "check-patches": [*_CRITIQUES, "defend", "rebut", "reply"],
}
_RULINGS = ["critique", "arbitrate", "refute", "overrule"]
SEES = {
    "debate": _DEBATE,
    "battle-test": _DEBATE,
    "second-opinion": {"review": ["target"], "sweep": ["target", "review"], "refute": ["target", "review", "sweep"]},
    "council": {
        "critique": ["target", "case", "own seating"],
        "arbitrate": ["target", "case", "critique", "seating"],
        "refute": ["target", "critique", "arbitrate"],
        "write": ["target", "case", *_RULINGS],
        "check": ["target", "case", *_RULINGS, "write"],
    },
    "devils-advocate": {
        "critique": ["frame"],
        "synthesis": ["frame", "critique", "boundary"],
        "boundary": ["frame", "critique"],
    },
    "cross-critique": {
        "propose": ["frame"],
        "critique": ["frame", "propose"],
        "follow-up": ["frame", "propose", "own critique"],
    },
    "auto-review": {
        "critique": ["target", "own critique", "reconcile"],
        "reconcile": ["target", "critique", "reconcile"],
        "rewrite": ["target", "critique", "reconcile"],
    },
    "dev-loop": {
        "plan": ["target"],
        "obligations": ["target"],
        "implement": ["target", "plan", "check", "verify", "implement"],
        "verify": ["target", "obligations", "check", "verify"],
    },
    "spikes": {"plan": ["target", "frame"], "experiment": ["target", "frame", "own plan"]},
}
TARGET_WORDS = "We keep sessions in"
"""In the target, and in no report."""
