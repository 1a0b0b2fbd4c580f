"""Whose words each step's brief may hold, written out by hand. "own x" is what the same seat said in step x.

A seat that is replaced is told its own past, so a row also lists what its seat's earlier steps saw and said.
"""

_DEBATE = {
    "attack": ["target"],
    "lens-review": ["target"],
    "defend": ["target", "attack"],
    "rebut": ["target", "attack", "defend"],
    "reply": ["target", "attack", "defend", "rebut"],
}
SEES = {
    "debate": _DEBATE,
    "battle-test": _DEBATE,
    "second-opinion": {"review": ["target"], "refute": ["target", "review"]},
    "council": {
        "critique": ["target", "case", "own seating"],
        "arbitrate": ["target", "case", "critique", "seating"],
        "refute": ["target", "critique"],
        "write": ["target", "case", "critique", "arbitrate"],
        "check": ["target", "case", "critique", "write"],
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
