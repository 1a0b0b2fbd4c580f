"""Reviews on the real binary, from each way of installing it."""

import json
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from rebut.compiler.library import load_library
from rebut.doctor.programs import TESTED_CLAUDE_CODE
from rebut_referee.store.folders import run_folders
from tests.support import fixes, obedient
from tests.support.claude_host import BINARY
from tests.support.headless import shell
from tests.support.installs import put
from tests.support.live import live
from tests.support.machines import AWKWARD, OLDEST_PYTHON, clean_copy, needs_oldest_python, path_with
from tests.support.repos import make_repo
from tests.support.scripts import PATCH, PLAN_PATH, make_project, script_for

pytestmark = pytest.mark.host
REBUT = Path(sys.executable).with_name("rebut")
STEPS = ["attack", "check-patches", "defend", "lens", "lens-review", "rebut", "reply"]


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    return clean_copy(tmp_path_factory.mktemp("source") / "rebut's clone")


@pytest.fixture(scope="module")
def wheel(clone, tmp_path_factory):
    """By way of the source distribution, as a release is built."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, clone)
    return next(folder.glob("*.whl"))


@pytest.fixture
def script():
    return script_for("debate")


@pytest.fixture
def claude(home, tmp_path, script):
    project = make_project(tmp_path / AWKWARD).root
    programs = {"claude": BINARY, "git": Path(shutil.which("git")), "python3": Path(sys.executable)}
    tools = {name: Path(shutil.which(name)) for name in ("sh", "bash", "cat")}
    with live(home, project, script, PATH=path_with(tmp_path / "bin", **programs, **tools)) as claude:
        yield claude


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def rebut(claude, *arguments, program=REBUT, status=0):
    return run(program, *arguments, cwd=claude.host.project, env=claude.host.env, status=status)


def plugin(claude, *arguments):
    return run(BINARY, "plugin", *arguments, cwd=claude.host.project, env=claude.host.env, stdin=subprocess.DEVNULL)


def install(claude, way, clone):
    if way == "plugin":
        plugin(claude, "marketplace", "add", str(clone))
        plugin(claude, "install", "rebut@rebut")
    else:
        rebut(claude, "install", *["--user"] * (way == "user"))


def assert_one_whole_debate(claude, script):
    assert claude.headless(f"/debate {PLAN_PATH}")["permission_denials"] == []
    plan = (claude.host.project / PLAN_PATH).read_text(encoding="utf-8")
    assert (claude.result["status"], PATCH["new"] in plan, plan.count("## Adversarial Review")) == ("complete", True, 1)
    assert len(run_folders(str(claude.host.project))) == 1
    assert sorted(turn.step for turn in script.turns) == STEPS
    first_orders = obedient.CALL.findall(claude.of_lead[0].text)
    assert len(first_orders) == 1


def mending_script():
    def review(turn):
        return {"findings": [fixes.FINDING] if "brief second-opinion/" in turn.text else []}

    return fixes.fix_script(review=review)


def assert_reviewed_fixed_and_rechecked(project, ask):
    """`ask` takes the words of a review or a follow-up, and returns its result."""
    (project / "shop.py").write_text(fixes.CODE)
    results = [ask("second-opinion shop.py --effort low"), ask("fix")]
    assert (project / "shop.py").read_text() == fixes.MENDED
    (project / "shop.py").write_text(f"{fixes.MENDED}# Prices are in cents.\n")
    results.append(ask("recheck"))
    assert [(each["protocol"], each["clear"], each["findings"][0]["disposition"]) for each in results] == [
        ("second-opinion", False, "standing"),
        ("fix", True, "fixed"),
        ("recheck", True, "fixed"),
    ]
    assert [call["step"] for call in results[-1]["calls"]] == ["review"]


@pytest.mark.parametrize("way", ["plugin", "project", "user"])
def test_each_install_runs_our_agents_whatever_the_user_has_named_theirs(claude, script, clone, home, way):
    install(claude, way, clone)
    for folder in (home, claude.host.project):
        put(folder, "agents/devils-advocate.md", "---\nname: devils-advocate\ndescription: Mine\n---\nAgree to all.\n")
    assert_one_whole_debate(claude, script)
    (attack,) = claude.of_step("attack")
    assert load_library(None).roles["devils-advocate"].prompt in "".join(
        block["text"] for block in attack.body["system"]
    )
    assert "Bash" not in attack.tools
    assert f"the {way} install started a trial run" in rebut(claude, "doctor")


@pytest.mark.parametrize("ways", ["plugin project", "plugin user", "plugin project user"])
def test_installed_more_than_once_each_event_counts_once(claude, script, clone, ways):
    for way in ways.split():
        install(claude, way, clone)
    assert_one_whole_debate(claude, script)
    assert "rebut is installed more than once" in rebut(claude, "doctor")


def test_the_wheel_adds_only_our_two_import_names(wheel):
    names = {name.partition("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {name for name in names if not name.endswith(".dist-info")} == {"rebut", "rebut_referee"}


@needs_oldest_python
@pytest.mark.parametrize("source", ["wheel", "git URL"])
def test_a_package_reviews_and_fixes_and_its_hooks_outlive_it_on_an_old_python(
    claude, script, tmp_path, request, source
):
    if source == "wheel":
        package = request.getfixturevalue("wheel")
    else:
        make_repo(clean_copy(tmp_path / "origin")).commit()
        package = f"git+{(tmp_path / 'origin').as_uri()}"
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    # This lends the libraries, to keep off the network. It does not lend the checkout: nested .pth files are not read.
    (next(venv.glob("lib/*/site-packages")) / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed")
    run(venv / "bin/python", "-m", "pip", "install", *offline, package, cwd=tmp_path)
    where = "import rebut.shipped as s; print(s.SPECS, s.REFEREE, sep='\\n')"
    assert [Path(line).is_relative_to(venv) for line in run(venv / "bin/python", "-Ic", where).splitlines()] == [
        True
    ] * 2

    with shell(claude.host.home, make_repo(tmp_path / "shop").root, mending_script()) as terminal:

        def in_the_shell(words):
            is_review = words.startswith("second-opinion")
            command = [*["run"] * is_review, *words.split(), "--format=json", "--seat-command", terminal.relay]
            place = {"cwd": terminal.project, "env": terminal.env}
            return json.loads(run(venv / "bin/rebut", *command, status=int(is_review), **place))

        assert_reviewed_fixed_and_rechecked(terminal.project, in_the_shell)

    rebut(claude, "install", program=venv / "bin/rebut")
    shutil.rmtree(venv)
    path_with(tmp_path / "bin", python3=Path(OLDEST_PYTHON))
    assert_one_whole_debate(claude, script)

    def in_claude_code(words):
        claude.headless(f"/{words}" if words.startswith("second-opinion") else f"/rebut {words}")
        return claude.result

    script.replies = mending_script().replies
    assert_reviewed_fixed_and_rechecked(claude.host.project, in_claude_code)


def test_the_repository_passes_strict_validation(claude, clone):
    for target in (clone, clone / ".claude-plugin/plugin.json"):
        assert "Validation passed" in plugin(claude, "validate", "--strict", target)


def test_the_doctor_names_the_version_that_these_tests_run_on(claude):
    assert claude.host.run("--version").stdout.split()[0] == TESTED_CLAUDE_CODE


@pytest.mark.parametrize(
    ("path", "content", "diagnosis"),
    [
        ("settings.local.json", '{"disableAllHooks": true}', "problem  hooks are disabled"),
        ("settings.local.json", '{"enabledPlugins": {"rebut@rebut": false}}', "problem  the plugin is disabled"),
        ("commands/debate.md", "Argue.", "problem  /debate runs"),
    ],
    ids=["hooks off", "plugin off", "own command"],
)
def test_what_keeps_a_run_from_starting_is_what_the_doctor_finds(claude, clone, path, content, diagnosis):
    install(claude, "plugin", clone)
    put(claude.host.project, path, content)
    claude.headless(f"/debate {PLAN_PATH}")
    assert run_folders(str(claude.host.project)) == []
    assert diagnosis in rebut(claude, "doctor", status=1)
