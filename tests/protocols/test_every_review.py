import re

import pytest
import yaml

from tests.support.conversation import Conversation
from tests.support.protocols import play
from tests.support.scripts import CHANGE, OUTCOMES, PLAN_PATH, REVIEWS, command_for, script_for
from tests.support.shared import ROOT


@pytest.mark.parametrize("protocol", REVIEWS)
def test_a_review_runs_to_its_outcome(project, protocol):
    result = Conversation(project, script_for(protocol)).run(command_for(protocol))
    assert (result["status"], result["outcome"], result["missing"]) == ("complete", OUTCOMES[protocol], [])


@pytest.mark.parametrize(
    ("protocol", "line"),
    [
        ("devils-advocate", f"/contract {CHANGE}/proposal.md"),
        ("cross-critique", f"/cross-critique {CHANGE}/proposal.md {CHANGE}/design.md"),
        ("council", f"/council {CHANGE}/proposal.md"),
        ("council", f"/council {PLAN_PATH} {CHANGE}/design.md --mode propose"),
        ("council", "/council --diff"),
        ("second-opinion", f"/second-opinion {CHANGE}/proposal.md"),
        ("second-opinion", "/second-opinion --staged"),
    ],
)
def test_a_review_that_may_not_write_leaves_a_dirty_checkout_exactly_as_it_was(repo, project, protocol, line):
    repo.write({"calc.py": "stashed\n"})
    repo.git("stash", "--quiet")
    repo.write({"calc.py": "staged\n"})
    repo.git("add", "calc.py")
    repo.write({"calc.py": "edited\n", "check.py": None, "new.txt": "untracked\n", ".env": "ignored\n"})
    (project / "docs/spikes.md").touch()
    before = repo.fingerprint()
    assert play(project, protocol, line).result["status"] == "complete"
    assert repo.fingerprint() == before


def test_the_referee_names_no_protocol_and_no_role():
    specs = ROOT / "plugin/specs"
    names = {yaml.safe_load(file.read_bytes())["name"] for file in specs.glob("protocols/*.yaml")}
    names |= {file.stem for file in specs.glob("roles/*.md")}
    assert {"debate", "spike-runner"} <= names
    spelt = "|".join(name.replace("-", "[-_ ]?").replace("devils", "devil'?s") for name in names)
    naming = re.compile(rf"(?i)(?<![a-z])(?!verifier\.result)(?:{spelt})")
    found = [
        f"{file.relative_to(ROOT)}:{number}: {line.strip()}"
        for file in (ROOT / "plugin/rebut_referee").rglob("*.py")
        for number, line in enumerate(file.read_text(encoding="utf-8").split("\n"), 1)
        if naming.search(line)
    ]
    assert found == []
