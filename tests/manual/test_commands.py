"""Every command that the README and the manual show is typed into a fresh project, and prints what they say."""

import re
import shutil
from contextlib import ExitStack

import pytest

from tests.manual.pages import Command, examples, is_among
from tests.manual.reader import Reader, Seats, make_shop
from tests.support.github import github
from tests.support.github_api import needs_github
from tests.support.headless import shell
from tests.support.vendors import needs_vendors, vendors

THE_SUITE_ITSELF = ".ci/run"
BENCHMARKS = "-m benchmarks"
BLANKS = {
    r"\[(plan|proposal or file)\]": "plan.md",
    r" \[.*\]": "",
    r"<(file|question, files or --diff)>": "plan.md",
    "<question[^>]*>": "Where should sessions live?",
    "<change>": "add-cache",
    "<spec>": "docs/spikes.md",
    "<task[^>]*>": "add-cache 1.1",
    "<command>": "true",
}
"""What a reader puts into a slash command's usage line."""
NEEDS = {
    r"scripts/|\.venv/|claude plugin marketplace": Reader.enter_a_clone,
    r"rebut (show|runs|fix|recheck|dispute|dismiss|comment)": Reader.review,
    r"rebut recheck": Reader.mend_by_hand,
    r"/rebut apply": lambda reader: reader.type("/debate plan.md"),
    r"rebut undo": lambda reader: reader.type("/debate docs/research/cache.md"),
    r"/rebut (status|cancel|resume)": Reader.start_a_review,
    r"rebut run --resume": Reader.lose_a_seat,
    r"my-reviewer": Reader.write_a_reviewer,
    r"(explain |/)threats": Reader.write_the_tutorials_spec,
    r"rebut doctor": lambda reader: reader.type("rebut install"),
    r"rebut uninstall": Reader.install_both_ways,
}
"""What comes before an example that holds these words."""


def case(example):
    text = "\n".join(command.line for command in example.commands)
    marks = {
        BENCHMARKS: pytest.mark.search,
        "--pr ": needs_github,
        "=(codex|gemini)": needs_vendors,
        "claude plugin|rebut doctor": pytest.mark.host,
        r"\| jq": pytest.mark.skipif(not shutil.which("jq"), reason=".ci/run installs jq"),
    }
    name = f"{example.page}: {example.commands[0].line}"
    fitting = [mark for words, mark in marks.items() if re.search(words, text)]
    if example.page != "README" and not all(command.line.startswith("/") for command in example.commands):
        fitting.append(pytest.mark.external)
    return pytest.param(example, text, id=name, marks=fitting)


def filled_in(line):
    if not line.startswith("/"):
        return line
    for blank, words in BLANKS.items():
        line = re.sub(blank, words, line)
    assert not re.search(r"<\w", line), "add what to put there to BLANKS"
    return line


@pytest.mark.parametrize(("example", "text"), list(map(case, examples())))
def test_each_example_runs_and_prints_what_its_page_says(example, text, home, tmp_path):
    repo = make_shop(tmp_path / "shop")
    seats = Seats(repo)
    with ExitStack() as stack:
        reader = Reader(repo, seats, stack.enter_context(shell(home, repo.root, seats)))
        if "--pr " in text:
            hub = stack.enter_context(github(tmp_path / "hub"))
            hub.open_pull(repo, "feature")
            repo.git("remote", "add", "origin", hub.remote.path)
            reader.env |= hub.env
            reader.put_first_on_the_path(hub.bin)
        if re.search("=(codex|gemini)", text):
            reader.env |= {**stack.enter_context(vendors(home, seats)).env, "PATH": reader.env["PATH"]}
            reader.put_first_on_the_path(home / "vendors")
        for words, prepare in NEEDS.items():
            if re.search(words, text):
                prepare(reader)
        for line, shown in example.commands:
            if BENCHMARKS in line:
                assert "(at most " in reader.type(f"{line} council")  # All of them would take minutes.
            elif line != THE_SUITE_ITSELF:
                printed = reader.type(filled_in(line))
                assert is_among(shown, printed), f"{line} printed:\n{printed}"


def test_a_command_is_found_wherever_a_page_puts_it(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "```console\n$ rebut a b\nDone.\n> /b\n```\n\n```sh\nls  # all\n```\n\n```text\n/c <file>\nprose\n```\n\n"
        "Type `rebut a`, or `rebut d`.\n\n| x |\n|---|\n| `/e now` |\n"
    )
    assert [command for example in examples([page]) for command in example.commands] == [
        Command("rebut a b", ["Done."]),
        *(Command(line, []) for line in ("/b", "ls", "/c <file>", "rebut d", "/e now")),
    ]


def test_output_that_differs_from_the_page_is_noticed():
    shown = [["a …", "c"], ["c", "a b"], ["a"], ["d"]]
    assert [is_among(lines, "a b\nx\n  c\n") for lines in shown] == [True, False, False, False]
