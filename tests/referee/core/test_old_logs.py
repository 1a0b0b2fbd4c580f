"""Logs as earlier releases wrote them. Never record one again: add a folder for each new version of the format.

Each is a protocol's scripted run, with the project's path replaced. verdicts.json holds what its release made of it.
"""

import gzip
import json
from pathlib import Path

import pytest

from rebut_referee.core.result import result_of
from rebut_referee.core.summary import summary
from rebut_referee.store.log import read_ledger
from tests.support.shared import ROOT

LOGS = Path(__file__).parent / "logs"


def verdict_in(result):
    return {
        **{name: result[name] for name in ("status", "outcome", "clear", "missing")},
        "findings": {each["id"]: each["disposition"] for each in result["findings"]},
        "edits": {each["path"]: each["state"] for each in result["edits"]},
        "calls": len(result["calls"]),
    }


@pytest.mark.parametrize("log", sorted(LOGS.glob("*/*.gz")), ids=lambda log: f"{log.parent.name}/{log.name}")
def test_an_old_log_opens_with_the_same_verdict(tmp_path, log):
    (tmp_path / "log.jsonl").write_bytes(gzip.decompress(log.read_bytes()))
    result = result_of(read_ledger(str(tmp_path)))
    then = json.loads((log.parent / "verdicts.json").read_bytes())[result["protocol"]]
    if result["protocol"] == "second-opinion":
        then["clear"] = False  # A material finding stands in it, which that release called clear.
    assert verdict_in(result) == then
    assert result["meaning"] in summary(result)


def test_every_protocol_of_the_first_release_has_a_log():
    logged = {log.name.removesuffix(".jsonl.gz") for log in LOGS.glob("v1/*.gz")}
    assert logged == {spec.stem for spec in ROOT.glob("plugin/specs/v1/*.yaml")}
