"""Plan mode: a lead that writes a plan and asks for its approval, and seats that quote that plan."""

import json
import os
from pathlib import Path

from rebut_referee.project.config import user_config_path
from tests.support.scripts import PLAN, critique, debate, for_each, opinion, quote, script_for

REVISED = PLAN.replace("Entries never expire, since memory is cheap.", "Entries expire after an hour.")
FIXED = for_each("rulings", ruling="fixed", reason="They expire.", evidence=quote("after an hour", 4, "target"))


def set_gate(name, **more):
    """In the user's own settings."""
    path = Path(user_config_path())
    os.makedirs(path.parent, exist_ok=True)
    path.write_text(json.dumps({"plan_gate": name, **more}))


def patching():
    return script_for("debate").but(**debate("target"))


def objecting(**changes):
    """A second opinion with one serious finding, which a re-check finds fixed in REVISED."""
    finding = critique(severity="material", evidence=quote(path="target"))
    return script_for("second-opinion", review=(opinion(finding), opinion()), recheck=FIXED).but(**changes)
