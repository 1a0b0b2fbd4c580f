"""Make report.png. The debate is scripted, times and tokens too: no model is called.

From the repository's root, with chromium and pngquant on PATH: python -m docs.images.report
"""

import os
import subprocess
import tempfile
from pathlib import Path

from rebut.reports.formats import render
from rebut_referee.core.usage import seats_of
from tests.support.conversation import Conversation
from tests.support.repos import make_repo
from tests.support.scripts import Script

PATH = "docs/research/webhook-retries.md"
PLAN = """\
# Webhook retries

## Design

Deliveries are rows in the `outbox` table.
A worker claims a batch, posts each payload, then marks it sent.
A delivery that times out is retried, so each event arrives exactly once.
Retries wait 1, 2, 4 and 8 minutes.
After the last retry the row is kept for 30 days.

## Decisions

- One queue serves all customers.
- A worker holds at most two connections to one host.
"""


def quote(line, words):
    return {"path": PATH, "line": line, "quote": words}


REPLIES = {
    "attack": {
        "critiques": [
            {
                "title": "A retry after a timeout delivers the event twice",
                "severity": "blocker",
                "failure": "A customer's server records a refund and answers late. We retry, and it refunds again.",
                "falsifier": "Post to a receiver that commits, then sleeps past the timeout. Count its commits.",
                "evidence": quote(7, "so each event arrives exactly once"),
            },
            {
                "title": "Retries after an outage all land in the same second",
                "severity": "major",
                "failure": "A receiver comes back, takes every waiting delivery at once, and falls over again.",
                "falsifier": "Fail 1,000 deliveries together, and plot their retries.",
                "evidence": quote(8, "Retries wait 1, 2, 4 and 8 minutes."),
            },
            {
                "title": "One slow customer stalls everyone's deliveries",
                "severity": "major",
                "failure": "Every worker ends up waiting on the same slow host.",
                "falsifier": "Queue 10,000 deliveries for a host that hangs.",
                "evidence": quote(13, "One queue serves all customers."),
            },
        ]
    },
    "lens-review": {"critiques": []},
    "defend": {
        "responses": [
            {
                "id": "C1",
                "verdict": "defend",
                "argument": "A row is claimed before it is posted, so no two workers send it.",
                "evidence": quote(6, "A worker claims a batch"),
            },
            {
                "id": "C2",
                "verdict": "concede-patch",
                "argument": "True, and jitter mends it.",
                "patch": {"old": "and 8 minutes.", "new": "and 8 minutes, each with up to 50% jitter."},
            },
            {
                "id": "C3",
                "verdict": "defend",
                "argument": "Connections are capped for each host.",
                "evidence": quote(14, "at most two connections to one host"),
            },
        ]
    },
    "rebut": {
        "rebuttals": [
            {"id": "C1", "stance": "uphold", "argument": "One worker is enough: it cannot tell late from lost."},
            {"id": "C3", "stance": "withdraw", "argument": "The cap leaves the other connections free."},
        ]
    },
    "check-patches": {"checks": [{"id": "C2", "holds": True, "reason": "The retries now spread out."}]},
    "reply": {
        "responses": [
            {
                "id": "C1",
                "verdict": "stalemate",
                "argument": "The fix is an idempotency key, which changes the public API. That is the owner's call.",
            }
        ]
    },
}
CALLS = {
    "attack": (2, 71, 31_420),
    "lens-review": (2, 44, 14_870),
    "defend": (73, 128, 27_150),
    "rebut": (130, 163, 19_630),
    "reply": (165, 191, 16_280),
    "check-patches": (193, 208, 20_410),
}


def scripted_debate(folder):
    os.environ["REBUT_STATE_DIR"] = str(folder / "state")
    project = make_repo(folder / "project", {PATH: PLAN}).root
    result = Conversation(project, Script(REPLIES)).run(f"/debate {PATH} | operability")
    for call in result["calls"]:
        call["start"], call["end"], call["tokens"] = CALLS[call["step"]]
    day = result["started"][:10]
    return result | {"seats": seats_of(result["calls"]), "started": f"{day}T09:00:00Z", "ended": f"{day}T09:03:29Z"}


def photograph(page, picture, size, *flags):
    quiet = ["disable-gpu", "disable-quic", "disable-background-networking", "disable-component-update", "disable-sync"]
    with tempfile.TemporaryDirectory() as profile:
        options = [*quiet, *flags, "headless", "no-first-run", "hide-scrollbars", f"user-data-dir={profile}"]
        options += [f"window-size={size}", f"screenshot={picture}", *(["no-sandbox"] if os.geteuid() == 0 else [])]
        subprocess.run(["chromium", *(f"--{each}" for each in options), page.as_uri()], check=True, capture_output=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch, "report.html")
        page.write_text(render(scripted_debate(Path(scratch)), "html"), encoding="utf-8")
        photograph(page, Path(__file__).with_suffix(".png"), "896,1516")
    subprocess.run(
        ["pngquant", "--force", "--nofs", "--ext=.png", "128", Path(__file__).with_suffix(".png")], check=True
    )
