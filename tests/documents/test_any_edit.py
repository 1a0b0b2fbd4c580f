"""Whatever the document and whatever the seats say, an edit is just what its diff shows, and can be taken back."""

import json
import random
from collections import Counter

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from rebut_referee.markdown.front_matter import front_matter_end
from rebut_referee.markdown.names import section_body
from rebut_referee.markdown.outline import headings, nested
from rebut_referee.markdown.tasks import tasks
from tests.support.markdown import documents, hostile, reference_headings
from tests.support.protocols import play, rows
from tests.support.scripts import CHANGE, PROPOSAL, critique, for_each, opinion, quote
from tests.support.shared import shared_files

PROTOCOLS = ["debate", "battle-test", "council", "auto-review"]
EVIDENCE = quote("return a - b", 2, "calc.py")
FRONTS = ["", "---\ntitle: 'A'  # mine\nstatus: planning\n---\n", "---\nstatus: accepted\n---\n"]
HEADINGS = ["# Plan", "## Tasks", "## 2. Tasks", "### Tasks", "## Key decisions", "## Design", "### Locks", "## Risks"]
TEXTS = [
    *["- [x] 1.1 Back up prod #ops\n- [ ] 1.2 Migrate", "- [x] Warn the users", "```sh\n## Tasks\nmake\n```"],
    "The cache keeps every entry in memory for as long as the process\nlives, and one lock guards it.",
    *["| a | b |\n|---|---|\n| 1 | 2 |", "> Quoted words.", "<!-- a note -->", "- one\n  - two"],
]
NEW_TEXTS = [*TEXTS, "- [x] Back up **prod**", "Plain words. " * 12, "### Locks\n\nStripes.", "Note: a b", '"a"']
DATA = {"title": "One lock", "cells": [{"source": ["keep it\n", "in memory"], "count": 3}], "tasks": {"done": True}}
FORMATS = {
    "a.ipynb": (json.dumps(DATA, indent=1), json.loads),
    "a.yaml": (yaml.safe_dump(DATA), yaml.safe_load),
    "a.py": (f"def plan():\n    return {DATA}\n", lambda text: compile(text, "a.py", "exec")),
}


@st.composite
def plans(draw):
    parts = draw(st.lists(st.tuples(st.sampled_from(HEADINGS), st.sampled_from(TEXTS)), min_size=1, max_size=7))
    text = draw(st.sampled_from(FRONTS)) + "\n\n".join(map("\n\n".join, parts))
    text += draw(st.sampled_from(["", "\n"]) | documents().map(lambda tail: "\n\n" + tail.lstrip("\ufeff")))
    return draw(st.sampled_from(["", "\ufeff"])) + text.replace("\n", draw(st.sampled_from(["\n", "\n", "\r\n"])))


def replies(protocol, path, patches, sections):
    """The command and the reports that make this protocol offer these patches or sections."""
    if protocol == "auto-review":
        rewrite = {"sections": sections, "changes": ["Tidied."], "overrides": [], "unsalvageable": False}
        proposals = {"proposals": [{**PROPOSAL, "evidence": EVIDENCE}]}
        return f"/auto-review {path}", {"critique__advocate": proposals, "rewrite": rewrite}
    if protocol == "council":
        findings = opinion(critique(severity="blocking", evidence=EVIDENCE))
        write = {"patches": [{"id": "F1", "patch": patch} for patch in patches]}
        return f"/council {path} --mode change", {"critique__breakage": findings, "write": write}
    critiques = [{**critique(evidence=EVIDENCE), "failure": f"It says {patch['new']}"} for patch in patches]
    conceded = {
        f"C{number}": {"verdict": "concede-patch", "argument": "True.", "patch": patch}
        for number, patch in enumerate(patches, 1)
    }
    script = {
        "attack": {"critiques": critiques},
        "lens_review": {"critiques": []},
        "defend": rows("responses", **conceded),
    }
    script["check_patches"] = for_each("checks", holds=True, reason="It does.")
    return "/battle-test add-cache" if protocol == "battle-test" else f"/debate {path}", script


def files_of(repo):
    found = (file for folder in ("docs", "openspec") for file in (repo.root / folder).rglob("*.*"))
    return {file: file.read_bytes() for file in found if file.name != "journal.jsonl"}


def edited(repo, protocol, name, text, patches, sections):
    """The text after the run, with its result. On the way, the diff must account for every byte, and undo for all."""
    path = f"{CHANGE}/design.md" if protocol == "battle-test" else f"docs/research/{name}"
    repo.write({path: text})
    before = files_of(repo)
    line, script = replies(protocol, path, patches, sections)
    talk = play(repo.root, protocol, line, **script)
    talk.type("/rebut apply")
    result, after = talk.result, (repo.root / path).read_bytes().decode()
    assert {edit["state"] for edit in result["edits"]} <= {"applied"}
    if diff := "".join(edit["diff"] for edit in result["edits"]).encode():
        repo.git("apply", "--reverse", stdin=diff)
        assert files_of(repo) == before
        repo.git("apply", stdin=diff)
        talk.type("/rebut undo")
    assert files_of(repo) == before
    return after, result


def outline(text):
    end = front_matter_end(text)
    return Counter((level, *words) for level, words, _ in reference_headings(text[end:]))


def check_markdown(repo, protocol, text, chance, new_texts):
    lines = [line for line in text.lstrip("\ufeff").splitlines() if line.strip() and text.count(line) == 1]
    olds = chance.sample(lines, min(len(lines), len(new_texts))) or ["nowhere"]
    patches = [{"old": old, "new": new} for old, new in zip(olds, new_texts, strict=False)]
    titles = [section.title for section in nested(text, headings(text)) if section.title] + [
        "Tasks",
        "Decisions",
        "New",
    ]
    sections = [{"heading": chance.choice(titles), "body": f"Now.\n\n{new}"} for new in new_texts]
    after, result = edited(repo, protocol, "x.md", text, patches, sections)

    yaml.safe_load(after[: front_matter_end(after)].strip().removesuffix("---"))
    assert not after[1:].count("\ufeff") > text[1:].count("\ufeff")
    if protocol == "auto-review":
        assert not outline(text) - outline(after)
        assert section_body(after, "Decisions") == section_body(text, "Decisions")
        named = [note for note in result["notes"] if "finished task" in note]
        ticked = [{task.text for task in tasks(each) if task.done} for each in (text, after)]
        assert len(ticked[0]) <= sum(task.done for task in tasks(after)) + len(named)
        assert sum(task.done for task in tasks(after)) <= sum(task.done for task in tasks(text)) + text.count("> ")
    else:
        remaining = iter(after.lstrip("\ufeff").splitlines())
        assert all(
            line in remaining for line in text.lstrip("\ufeff").splitlines() if line.strip() and line not in olds
        )
        assert (outline(text) - outline(after)).total() <= len(olds)


def on_generated_documents(repo, protocol, examples):
    @settings(max_examples=examples)
    @given(plans(), st.randoms(), st.lists(st.sampled_from(NEW_TEXTS) | hostile, min_size=1, max_size=3))
    def check(text, chance, new_texts):
        check_markdown(repo, protocol, text, chance, new_texts)

    check()


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_generated_documents_come_to_no_harm(repo, protocol):
    on_generated_documents(repo, protocol, examples=10)


@pytest.mark.search
@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_many_more_come_to_no_harm(repo, protocol):
    on_generated_documents(repo, protocol, examples=60)


@pytest.mark.parametrize("sample", shared_files("samples/*/**/*.md"))
def test_other_peoples_documents_come_to_no_harm(repo, sample):
    chance = random.Random(sample.name + sample.parent.name)
    for protocol in ("auto-review", chance.choice(PROTOCOLS[:3])):
        check_markdown(repo, protocol, sample.read_bytes().decode(), chance, chance.sample(NEW_TEXTS, 3))


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("protocol", ["debate", "council", "auto-review"])
def test_a_file_that_is_not_prose_still_parses(repo, protocol, name):
    text, parse = FORMATS[name]
    chance = random.Random(name + protocol)
    olds = ["One lock", "in memory", "done"]
    patches = [
        {"old": old, "new": new} for old, new in zip(olds, ["Stripes", *chance.sample(NEW_TEXTS, 2)], strict=True)
    ]
    after, _ = edited(repo, protocol, name, text, patches, [{"heading": "Tasks", "body": "- [ ] New"}])
    parse(after)
    assert after == text if protocol == "auto-review" else "Stripes" in after
