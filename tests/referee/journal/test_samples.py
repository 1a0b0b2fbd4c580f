import json

import pytest

from tests.support.shared import shared_files

DOCTOR = {"forgejo": (0, 0, 1), "rhess": (0, 0, 0), "rhdh-oci": (0, 0, 0), "rhdh-ai": (2, 1, 1)}


@pytest.mark.parametrize("sample", shared_files("samples/journals/*.jsonl"))
def test_a_real_journal_shows_digests_and_is_checked(run, journal, sample):
    journal.write_bytes(sample.read_bytes())
    entries = [json.loads(line) for line in sample.read_bytes().splitlines()]

    assert json.loads(run("auth", "show", "--json", "--limit=999").out) == entries
    assert f"{entries[-1]['ts']}  {entries[-1]['event']}" in run("auth", "show").out

    digest = run("auth", "digest").out
    assert digest.startswith(f"Journal of auth (entries: {len(entries)})\n")
    assert len(digest) <= 2000
    for event in ("decision", "handoff"):
        assert all(last["output"] in digest for last in [entry for entry in entries if entry["event"] == event][-1:])

    status, out, _ = run("auth", "doctor", "--json")
    expected = next(value for prefix, value in DOCTOR.items() if sample.name.startswith(prefix))
    assert (status, json.loads(out)["errors"], json.loads(out)["warnings"]) == expected
