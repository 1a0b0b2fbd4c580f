import pytest

from tests.support.builds import FAST, agreed, experimenting, planning, spike, spikes
from tests.support.conversation import answer_command
from tests.support.protocols import INVENTED, calls, read, shown, today, turns, verdict
from tests.support.scripts import SPIKE_SPEC, quote

SPEC = "docs/spikes.md"
LOG = "sandbox/map/run.log"
LOGGED = {"source": "run.log", "quote": "a read took 2 ms"}


def verdicts(talk):
    return {row[0]: row[1] for row in shown(talk, "Spikes")}


def test_two_spikes_run_side_by_side_and_their_results_are_appended(repo, project):
    talk = spikes(repo)
    talk.unread = ""
    talk.type("Yes.")
    talk.play(until="CALL Agent")
    assert talk.unread.count("CALL Agent") == 2
    talk.play()
    assert verdict(talk) == ("proceed", True)
    assert calls(talk) == ["plan/disk", "plan/map", "experiment/disk+", "experiment/map+"]
    assert read(project, SPEC) == (
        f"{SPIKE_SPEC}\n## Spike Results — {today()}\n\n### Spikes\n\n"
        "| Spike | Verdict | Criteria | Surprises | Left to clean |\n| --- | --- | --- | --- | --- |\n"
        f"| disk | PASS | {FAST}: PASS |  |  |\n| map | PASS | {FAST}: PASS |  |  |\n\n### Evidence\n\n"
        f"- {FAST}: “a read took 2 ms” (sandbox/disk/run.log, verified)\n"
        f"- {FAST}: “a read took 2 ms” (sandbox/map/run.log, verified)\n\n"
        f"## Joint Verdict — {today()}\n\n**proceed**. Every spike passed, with no breach.\n"
    )
    assert repo.git("status", "--short") == f" M {SPEC}\n?? sandbox/"


def test_the_lead_cannot_agree_for_the_user(repo):
    talk = spikes(repo)
    assert talk.call("Bash", {"command": answer_command({"agreed": True})}).decision == "deny"
    assert talk.briefs == []


def test_nothing_starts_if_the_user_says_no(repo):
    talk = agreed(spikes(repo, agree={"agreed": False}))
    assert talk.result["headline"] == "incomplete: the user did not agree to start the spikes. This is not a pass."
    assert (talk.briefs, repo.git("status", "--short")) == ([], "")


@pytest.mark.parametrize(
    ("listed", "fault"),
    [
        ([spike("map", evidence=INVENTED)], "each must be quoted from the spec"),
        ([spike("map", evidence=LOGGED)], "each must be quoted from the spec"),
        ([spike("map", criteria=())], "criteria must be a list of 1 to"),
        ([spike("../map")], "name must be a name"),
        ([spike("map"), spike("map")], "Each spike needs a name of its own."),
        ([spike(name) for name in "abcdef"], "spikes must be a list of 1 to 5 entries"),
    ],
)
def test_up_to_five_spikes_need_names_and_criteria_that_the_spec_states(repo, listed, fault):
    talk = spikes(repo, frame={"spikes": listed})
    assert fault in turns(talk, "frame")[1]
    assert (verdict(talk), talk.briefs) == ((None, False), [])


def test_an_existing_folder_refuses_that_spike_alone(repo, project):
    repo.write({"sandbox/disk/old.txt": "Mine."})
    talk = agreed(spikes(repo))
    assert (verdict(talk), verdicts(talk)) == (("fallback", False), {"map": "PASS"})
    assert shown(talk) == ["Refused, as their folders exist: disk."]
    assert [file.name for file in (project / "sandbox/disk").iterdir()] == ["old.txt"]


def test_if_every_folder_exists_nothing_runs_and_nothing_is_appended(repo, project):
    repo.write({"sandbox/disk/old.txt": "Mine.", "sandbox/map/old.txt": "Mine."})
    talk = spikes(repo)
    assert (verdict(talk), talk.briefs, read(project, SPEC)) == (("no-go", False), [], SPIKE_SPEC)


@pytest.mark.parametrize(
    ("disk", "other", "derived", "outcome"),
    [
        (("PASS", "PASS"), "FAIL", "PASS", "fallback"),
        (("PASS", "FAIL"), "PASS", "PARTIAL", "fallback"),
        (("PASS", "N/A"), "FAIL", "PARTIAL", "no-go"),
        (("FAIL", "N/A"), "FAIL", "FAIL", "no-go"),
    ],
)
def test_the_referee_derives_each_verdict(repo, disk, other, derived, outcome):
    frame = {"spikes": [spike("disk", (FAST, "So does a write")), spike("map")]}
    replies = {"experiment__disk": experimenting(repo, *disk), "experiment__map": experimenting(repo, other)}
    talk = agreed(spikes(repo, frame=frame, **replies))
    assert (verdicts(talk), verdict(talk)) == ({"disk": derived, "map": other}, (outcome, False))


def test_a_pass_with_an_invented_quote_is_no_pass(repo):
    assert verdict(agreed(spikes(repo, experiment=experimenting(repo, evidence=INVENTED)))) == ("no-go", False)


@pytest.mark.parametrize("ignored", [False, True], ids=["tracked", "ignored"])
@pytest.mark.parametrize(
    ("files", "breach"),
    [
        ({}, None),
        ({"sandbox/map/PLAN.md": "Time nothing.\n"}, "sandbox/map/PLAN.md changed after it was sealed"),
        ({"sandbox/map/PLAN.md": None}, "sandbox/map/PLAN.md changed after it was sealed"),
        ({"sandbox/map/README.md": None}, "sandbox/map/README.md was not written"),
        ({"calc.py": "Changed.\n"}, "calc.py changed, outside every sandbox"),
    ],
)
def test_a_breach_by_any_tool_is_reported(repo, project, ignored, files, breach):
    repo.commit({".gitignore": "sandbox/\n" * ignored})

    def experiment(turn):
        report = experimenting(repo, evidence=LOGGED)(turn)
        repo.write(files if turn.seat == "map" else {})
        return report

    talk = agreed(spikes(repo, experiment=experiment))
    assert shown(talk, "Breaches")[:1] == ([breach] if breach else [])
    assert verdict(talk) == (("fallback", False) if breach else ("proceed", True))
    assert ("### Breaches" in read(project, SPEC)) is bool(breach)


@pytest.mark.parametrize("ignored", [False, True], ids=["tracked", "ignored"])
def test_the_plan_comes_before_the_experiment(repo, ignored):
    repo.commit({".gitignore": "sandbox/\n" * ignored})
    plan = planning(repo, also={"sandbox/map/run.log": "A peek.\n"})
    talk = agreed(spikes(repo, plan__map=plan, experiment=experimenting(repo, evidence=LOGGED)))
    assert shown(talk, "Breaches") == ["sandbox/map/run.log changed before the plans were sealed"]


@pytest.mark.parametrize("evidence", [None, LOGGED], ids=["by its path", "as a source"])
@pytest.mark.parametrize("pattern", ["*.log", "sandbox/"])
def test_a_quote_of_its_own_log_holds_though_git_ignores_it(repo, pattern, evidence):
    repo.commit({".gitignore": f"{pattern}\n"})
    talk = agreed(spikes(repo, experiment=experimenting(repo, evidence=evidence)))
    assert verdict(talk) == ("proceed", True)
    assert shown(talk, "Evidence")[1] == f"{FAST}: “a read took 2 ms” (sandbox/map/run.log, verified)"


@pytest.mark.parametrize(
    ("evidence", "files"),
    [
        pytest.param(quote("answer a read in under 5 ms", 3, SPEC), {}, id="the criterion in the spec"),
        pytest.param(quote(FAST, 1, LOG), {LOG: FAST}, id="the criterion copied to the log"),
        pytest.param(LOGGED, {LOG: ""}, id="an empty log as a source"),
        pytest.param({"source": "my stopwatch", "quote": "2 ms or so"}, {}, id="hearsay"),
        pytest.param(quote("Time a read.", 1, "sandbox/map/PLAN.md"), {}, id="its plan"),
        pytest.param(quote("Fast.", 1, "sandbox/map/README.md"), {}, id="its write-up"),
        pytest.param(quote("a read took 2 ms", 1, "sandbox/disk/run.log"), {}, id="another spike's log"),
    ],
)
def test_a_pass_needs_a_checked_quote_of_its_own_output(repo, evidence, files):
    talk = agreed(spikes(repo, experiment__map=experimenting(repo, evidence=evidence, also=files)))
    assert (verdicts(talk), verdict(talk)) == ({"disk": "PASS", "map": "FAIL"}, ("fallback", False))
    assert "claimed, and not shown by its own output" in shown(talk, "Spikes")[1][2]


@pytest.mark.parametrize(("names", "omitted"), [("| Disk, map", None), ("| disk map", None), ("| map, kafka", "kafka")])
def test_a_spike_that_was_named_and_did_not_run_is_named(repo, names, omitted):
    talk = agreed(spikes(repo, names))
    assert shown(talk) == ([f"Named, and not run: {omitted}."] if omitted else [])
    assert verdict(talk) == (("fallback", False) if omitted else ("proceed", True))


def test_edits_outside_its_own_folder_are_denied(repo):
    talk, decisions = spikes(repo), []

    def experiment(turn):
        for path in ("sandbox/map/try.py", "sandbox/disk/try.py", "sandbox/map-2/try.py", SPEC):
            decisions.append(talk.seat_calls(talk.working[0], "Write", file_path=path).decision)
        return experimenting(repo)(turn)

    talk.script = talk.script.but(experiment__map=experiment)
    agreed(talk)
    assert decisions == [None, "deny", "deny", "deny"]
