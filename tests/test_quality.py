"""benchmarks/quality, with scripted seats: this shows its mechanics and arithmetic, not any reviewer's quality."""

import json
import re
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager

import click
import pytest
import yaml

from benchmarks.quality import judging, projects
from benchmarks.quality.loading import Origin, load_cases
from benchmarks.quality.passages import passages
from benchmarks.quality.seats import Seats
from tests.support.claude_host import BINARY, Host
from tests.support.headless import Shell
from tests.support.obedient import BRIEF
from tests.support.repos import Repo, make_repo
from tests.support.scripted_model import serve
from tests.support.shared import ROOT

KNOWN = "It subtracts where it should add."
FREE_TEXT = """\
I read it all.

## Serious

1. **[High] KNOWN: add() subtracts.**
2. WRONG: it is slow.
"""
# A protocol of the project's own, so that these tests outlive the wording of the shipped ones.
PROTOCOL = """\
version: 1
name: once
description: One reviewer.
command: once
authority: read-only
arguments: {hint: <target>, target: [files, diff]}
seats: {reviewer: {role: devils-advocate}}
shapes:
  finding: {title: text, severity: {one_of: [blocking, advisory]}, failure: text, evidence: evidence}
steps:
  - {id: review, seat: reviewer, goal: Review it., sees: [target], returns: {findings: {list: finding, ids: F}}}
outcomes: [{name: done, clear: true, means: It is done.}]
"""


def finding(title, severity):
    evidence = {"path": "calc.py", "line": 2, "quote": "return a - b"}
    return {"title": title, "severity": severity, "failure": "It fails.", "evidence": evidence}


def grade(brief):
    """By the capitals in each finding."""
    rows = []
    for number, text in re.findall(r"^> (\d+)\. (.*)", brief.split("## Findings")[1].split("## Target")[0], re.M):
        named = re.findall("KNOWN|SMALL|GRAVE", text)
        verdict = "holds" if named else "wrong" if "WRONG" in text else "no-claim"
        rows.append({"id": int(number), "verdict": verdict, "defects": named})
    defects = [
        {"id": name, "about": name, "serious": name != "SMALL", "known": 1 if name == "KNOWN" else None}
        for name in ("KNOWN", "SMALL", "GRAVE")
    ]
    return f"Here it is {{as asked}}.\n```json\n{json.dumps({'defects': defects, 'findings': rows})}\n```"


def answer(request):
    if "You are grading" in request.text:
        return grade(request.text)
    if not BRIEF.search(request.text):
        return FREE_TEXT
    grave = [finding(title, "blocking") for title in ("GRAVE one", "SMALL one", "WRONG one")]
    return json.dumps({"findings": [*grave, finding("KNOWN one", "advisory"), finding("SMALL again", "advisory")]})


@pytest.fixture
def upstream(tmp_path):
    repo = make_repo(tmp_path / "mirror/acme/calc", {"old.txt": "Long gone.\n"})
    files = {"old.txt": None, "calc.py": "", "docs/plan.md": "# Plan\n", ".rebut/protocols/once.yaml": PROTOCOL}
    repo.commit(files)
    repo.faulty = repo.commit({"calc.py": "def add(a, b):\n    return a - b\n"}, "The author's own words")
    repo.commit({"calc.py": "def add(a, b):\n    return a + b\n"}, "Fix the sign")
    return repo


def write_case(tmp_path, **fields):
    file = tmp_path / "cases/one/case.yaml"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(yaml.safe_dump({"version": 2, "labels": "scripted", "defects": [{"about": KNOWN}], **fields}))
    return file


@pytest.fixture
def case(tmp_path, upstream):
    write_case(tmp_path, repository=upstream.root.as_uri(), commit=upstream.faulty)
    [loaded] = load_cases(tmp_path / "cases")
    projects.rebuild(loaded, tmp_path / "projects/one", None)
    return loaded


@contextmanager
def harness(home, tmp_path, *, claude=False):
    """The only `claude` that it can find is the test dependency's."""
    with serve(answer) as (url, requests):
        sh = Shell(home, tmp_path, Host(BINARY, home, tmp_path, url, {}).env, requests)

        def run(command, *options, seat=None):
            folders = [tmp_path / "out"] if command == "score" else [tmp_path / "projects", tmp_path / "out"]
            seats = [] if claude or command == "score" else ["--seat-command", seat or sh.relay]
            program = [sys.executable, "-m", "benchmarks.quality", "--cases", tmp_path / "cases", command]
            arguments = [*program, *folders, *options, *seats]
            return subprocess.run(arguments, cwd=ROOT, env=sh.env, text=True, capture_output=True, check=False)

        sh.quality = run
        yield sh


def totals(printed):
    """The first table, as {reviewer: {column: cell}}."""
    heading, _, *rows = (line.strip("| ").split(" | ") for line in printed.split("\n\n")[1].splitlines())
    return {row[0]: dict(zip(heading, row, strict=True)) for row in rows}


def test_the_shipped_cases_are_split_by_the_order_of_their_commits():
    cases = load_cases(ROOT / "benchmarks/quality/cases")
    kinds = Counter(case.name.split("-")[0] for case in cases)
    assert kinds == {"large": 4, "change": 8, "document": 6}
    for kind, count in kinds.items():
        in_order = sorted((case.source.commit, case.half) for case in cases if case.name.startswith(kind))
        assert [half for _, half in in_order] == ["tune", "report"] * (count // 2)


@pytest.mark.parametrize("from_mirror", [False, True])
def test_a_rebuilt_change_holds_its_two_trees_and_nothing_else(tmp_path, upstream, from_mirror):
    repository = "https://example.invalid/acme/calc.git" if from_mirror else upstream.root.as_uri()
    write_case(tmp_path, repository=repository, commit=upstream.faulty)
    [case] = load_cases(tmp_path / "cases")
    projects.rebuild(case, tmp_path / "built", f"{tmp_path}/mirror/{{owner}}/{{name}}" if from_mirror else None)
    built = Repo(tmp_path / "built")
    assert built.git("log", "--all", "--format=%s") == "Change\nBase"
    assert built.git("diff", "HEAD~1") == upstream.git("diff", f"{upstream.faulty}~1", upstream.faulty)
    stored = built.git("cat-file", "--batch-all-objects", "--batch-check=%(objectname)").split()
    assert set(stored) == set(built.git("rev-list", "--objects", "--no-object-names", "HEAD").split())


def test_a_document_is_one_commit_of_the_folders_that_its_case_keeps(tmp_path, upstream):
    write_case(tmp_path, repository=upstream.path, commit=upstream.faulty, target="docs/plan.md", only=["docs"])
    projects.rebuild(*load_cases(tmp_path / "cases"), tmp_path / "built", None)
    assert Repo(tmp_path / "built").git("log", "--format=%s", "--name-only") == "Base\n\ndocs/plan.md"


def test_a_failed_rebuild_leaves_no_project(tmp_path, upstream, case):
    with pytest.raises(click.ClickException, match="git failed"):
        projects.rebuild(case._replace(source=Origin(upstream.path, "0" * 40, [])), tmp_path / "new/one", None)
    assert list((tmp_path / "new").iterdir()) == []


def test_a_version_1_case_in_a_folder_still_opens(tmp_path):
    defect = {"about": KNOWN, "places": ["plan.md:1"], "mentions": ["sign"]}
    file = write_case(tmp_path, version=1, target="plan.md", defects=[defect])
    Repo(file.parent / "project").write({"plan.md": "# Plan\n"})
    [case] = load_cases(tmp_path / "cases")
    projects.rebuild(case, tmp_path / "built", None)
    assert case.defects == [f"{KNOWN} (plan.md:1)"]
    assert Repo(tmp_path / "built").git("ls-files") == "plan.md"


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"target": "plan.md"}, "there is no project/plan.md"),
        ({}, "give a repository and a commit"),
        ({"repository": "x"}, '"commit" is a required'),
        ({"repository": "x", "commit": "main"}, '"main" does not match'),
    ],
)
def test_a_faulty_case_is_refused(tmp_path, fields, said):
    file = write_case(tmp_path, **fields)
    with pytest.raises(click.UsageError, match=re.escape(f"{file}: {said}")):
        load_cases(tmp_path / "cases")


@pytest.mark.external
@pytest.mark.parametrize("claude", [False, pytest.param(True, marks=pytest.mark.host)])
def test_reviewers_are_judged_blind_and_scored_alike(home, tmp_path, case, claude):
    with harness(home, tmp_path, claude=claude) as sh:
        for _ in range(2):
            for done in (sh.quality("review", "--reviewer=baseline", "--reviewer=once"), sh.quality("judge")):
                assert done.returncode == 0, done.stderr
        printed = sh.quality("score").stdout
    *reviews, judged = (request.text for request in sh.requests)
    assert len(reviews) == 2
    assert not any(KNOWN in brief for brief in reviews)
    assert KNOWN in judged
    pool = judged.split("## Findings")[1].split("## Target")[0]
    assert not re.search("baseline|once|blocking|advisory|High|Serious", pool)
    assert re.findall("KNOWN|WRONG", pool) != ["KNOWN", "WRONG", "WRONG", "KNOWN"]
    expected = {
        "known bugs found": ("1/1 (100%)", "1/1 (100%)"),
        "in the first three": ("1/1 (100%)", "0/1 (0%)"),
        "real defects": ("1", "3"),
        "times the baseline": ("1.00", "3.00"),
        "serious defects": ("1", "2"),
        "findings that hold": ("1/2 (50%)", "4/5 (80%)"),
        "shown as serious, and so": ("-", "1/3 (33%)"),
        "calls": ("1", "1"),
        "most calls up to 500 lines": ("1", "1"),
    }
    rows = totals(printed)
    assert {name: (rows["baseline"][name], rows["once"][name]) for name in expected} == expected
    assert printed.startswith("### report: changes")
    [asked], [briefed] = (list((tmp_path / "out/one" / name).glob("brief.*")) for name in ("baseline", "once"))
    assert asked.read_text().startswith("Review this change, and report any problems.\n\ndiff --git")
    assert rows["once"]["briefs, kB"] == f"{briefed.stat().st_size / 1000:.0f}" != "0"


@pytest.mark.external
def test_a_stopped_review_is_counted_then_resumed_and_then_needs_judging_again(home, tmp_path, case):
    def result():
        return json.loads((tmp_path / "out/one/once@new/result.json").read_text())

    with harness(home, tmp_path) as sh:
        done = sh.quality("review", "--reviewer=once@new", seat="kill -TERM $PPID; sleep 60")
        assert (done.returncode, "one, once@new: failed: incomplete" in done.stderr) == (1, True)
        stopped = result()["run"]
        sh.quality("judge")
        row = totals(sh.quality("score").stdout)["once@new"]
        assert (row["known bugs found"], row["incomplete"]) == ("0/1 (0%)", "1")
        assert sh.quality("review", "--reviewer=once@new").returncode == 0
        assert result()["run"] == stopped
        assert "until `judge` has seen their present reviews: one" in sh.quality("score").stderr


def test_a_project_that_a_seat_edited_is_refused(tmp_path, case):
    (tmp_path / "projects/one/notes.txt").write_text("What another reviewer found.")
    with pytest.raises(click.ClickException, match="was edited"):
        projects.check_untouched(tmp_path / "projects/one")


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("No idea.", "not in the form"),
        ('{"defects": [], "findings": []}', "did not grade each of the 1 findings"),
        ('{"defects": [], "findings": [{"id": 1, "verdict": "holds", "defects": ["D1"]}]}', "without a defect"),
        ('{"defects": [{"id": "D1", "about": "", "serious": true, "known": 2}], "findings": []}', "not in the form"),
    ],
)
def test_a_faulty_judgement_is_not_stored(tmp_path, case, reply, said):
    shown = {"title": "Shown", "failure": "", "evidence": [], "level": "major", "open": True}
    hidden = [{**shown, "open": False}, {**shown, "merged_into": "F1"}]
    result = {"status": "complete", "calls": [], "findings": [shown, *hidden]}
    Repo(tmp_path / "out/one").write({"low/result.json": json.dumps(result)})
    with pytest.raises(click.ClickException, match=said):
        judging.judge(case, tmp_path / "projects/one", tmp_path / "out/one", Seats(f"echo '{reply}'", "", None))
    assert not (tmp_path / "out/one/judge/judgement.json").exists()


@pytest.mark.parametrize(
    ("review", "expected"),
    [
        ("### 1. A (High)\nB\n\n- C\n\n**Fix:** D\n\n## Minor\n- E\n- F", ["A \nB\n- C\nFix: D", "E", "F"]),
        ("**1. A.** B\n\n**Why:** C\n\n**2. D**\n\nE\n\n**Smaller points**\n- F", ["A. B\nWhy: C", "D\nE", "F"]),
        ("1. **Major: A**\n   - B\n2. `f(**c)`", ["A\n   - B", "`f(**c)`"]),
        ("1. A\n\n```\nB\n```\n\nC\n\n2. D", ["A\n```\nB\n```\nC", "D"]),
        ("## Bugs\n### The map grows without any bound\nA\n\nB", ["The map grows without any bound\nA\nB"]),
        ("# Review of `x`\nA\n\nB", ["A", "B"]),
        ("**Verdict:** no.\n\n1. A\n2. B", ["Verdict: no.", "A", "B"]),
        ("## What to mend before it ships\n- **A.**\n- **B.**", ["What to mend before it ships", "A.", "B."]),
        ("## `f` is slow\n- **Why:** A\n- **Fix:** B", ["`f` is slow\n- Why: A\n- Fix: B"]),
        ("**A.** B\n\nC\n\n**D.** E", ["A. B\nC", "D. E"]),
        ("A\r\n\r\n```\r\nB\r\n```\r\n\r\n---\r\nC", ["A\n```\nB\n```", "C"]),
        ("| Where | What |\n|---|---|\n| A | B |\n| C | D |", ["| A | B |", "| C | D |"]),
        ("Low-level code is high in the stack.", ["Low-level code is high in the stack."]),
    ],
)
def test_free_text_is_cut_into_findings_without_their_severities(review, expected):
    assert passages(review) == expected
