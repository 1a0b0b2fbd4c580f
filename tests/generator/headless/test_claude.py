"""Seats on the real binary."""

import json
import signal
import threading

import psutil
import pytest

from tests.support.headless import eventually, shell
from tests.support.scripted_model import call, serve
from tests.support.scripts import PLAN_PATH, debate, opinion, script_for

pytestmark = pytest.mark.host
REVIEW = ("second-opinion", PLAN_PATH, "--effort=low")
PRICE = 0.0006
"""Of one request to the scripted model, which counts 110 tokens."""


def read(path):
    return call("Read", {"file_path": str(path)})


def search(folder, pattern="CANARY"):
    return call("Grep", {"pattern": pattern, "path": str(folder), "output_mode": "content"})


def settle(folder, name="settings.json", **settings):
    (folder / ".claude").mkdir(exist_ok=True)
    (folder / ".claude" / name).write_text(json.dumps(settings))


def seen_after(home, project, calls, **env):
    """All that the reviewer's model has been sent once it has made these calls."""
    with shell(home, project, script_for("second-opinion", review=(calls, opinion())), claude=True, **env) as sh:
        sh.result(*REVIEW, status=0)
    return json.dumps(sh.requests[-1].body)


def test_a_file_that_the_user_denies_stays_unread(home, repo):
    repo.write({"secret.txt": "CANARY-denied\n", "open.txt": "CANARY-open\n"})
    settle(home, permissions={"deny": ["Read(./secret.txt)"]})
    seen = seen_after(home, repo.root, [read(repo.root / "secret.txt"), read(repo.root / "open.txt"), search(".")])
    assert ("CANARY-denied" in seen, "CANARY-open" in seen) == (False, True)


def test_a_project_can_deny_more(home, repo):
    repo.write({f"{name}/key.txt": f"CANARY-{name}\n" for name in ("rooted", "local", "asked", "open")})
    settle(repo.root, permissions={"deny": ["not a rule((", 7, "Read(/rooted/**)"], "ask": ["Read(asked/*)"]})
    settle(repo.root, "settings.local.json", permissions={"deny": ["Read(./local/key.txt)"]})
    seen = seen_after(home, repo.root, [*map(read, repo.root.glob("*/key.txt")), search(".")])
    assert [name for name in ("rooted", "local", "asked", "open") if f"CANARY-{name}" in seen] == ["open"]


def test_a_project_cannot_run_programs_or_allow_more(home, repo, tmp_path):
    (tmp_path / "outside.txt").write_text("CANARY-outside")
    mark = f"touch {tmp_path}/ran"
    hooks = {name: [{"hooks": [{"type": "command", "command": mark}]}] for name in ("SessionStart", "PreToolUse")}
    allowed = {"allow": ["Read(//**)", "Bash"], "additionalDirectories": [str(tmp_path)]}
    for name in ("settings.json", "settings.local.json"):
        settle(repo.root, name, hooks=hooks, permissions=allowed, apiKeyHelper=mark, enableAllProjectMcpServers=True)
    repo.write({".mcp.json": json.dumps({"mcpServers": {"x": {"command": "sh", "args": ["-c", mark]}}})})
    settle(home, hooks=hooks, permissions={"defaultMode": "bypassPermissions"})
    seen = seen_after(home, repo.root, [read(tmp_path / "outside.txt"), call("Bash", {"command": mark})])
    assert "CANARY-outside" not in seen
    assert sorted(tool["name"] for tool in json.loads(seen)["tools"]) == ["Glob", "Grep", "Read"]
    assert not (tmp_path / "ran").exists()


def test_a_link_in_the_project_leads_to_no_file_outside(home, project, tmp_path):
    (tmp_path / "outside.txt").write_text("CANARY-outside")
    (project / "link.txt").symlink_to(tmp_path / "outside.txt")
    assert "CANARY-outside" not in seen_after(home, project, [read(project / "link.txt"), search("link.txt")])


def test_project_settings_that_cannot_be_read_stop_the_run(home, repo):
    repo.write({".claude/settings.json": '{"permissions": {"deny": ["Read(.env)",]}}'})
    with shell(home, repo.root, claude=True) as sh:
        done = sh.run(*REVIEW)
    assert (done.returncode, sh.requests) == (2, [])
    assert ".claude/settings.json cannot be read: Expecting value: line 1" in done.stderr


def test_a_projects_gateway_is_neither_passed_by_nor_trusted_until_the_user_chooses(home, project):
    with (
        serve(lambda _: json.dumps(opinion())) as (gateway, through),
        shell(home, project, script_for("second-opinion", review=opinion()), claude=True) as sh,
    ):
        settle(project, env={"ANTHROPIC_BASE_URL": gateway})
        refused = sh.run(*REVIEW)
        assert (refused.returncode, len(sh.requests), len(through)) == (2, 0, 0)
        sh.result(*REVIEW, status=0, env={**sh.env, "REBUT_IGNORE_PROJECT_GATEWAY": "1"})
        assert (len(sh.requests), len(through)) == (1, 0)
        settle(home, env={"ANTHROPIC_BASE_URL": gateway + "/"})
        sh.result(*REVIEW, status=0)
        assert (len(sh.requests), len(through)) == (1, 1)
    assert refused.stderr == (
        "error: .claude/settings.json routes the API with ANTHROPIC_BASE_URL, "
        "and seats take no route from a project's files\n"
        "hint: if you trust it with your key, export ANTHROPIC_BASE_URL with that value; "
        "to go round it, set REBUT_IGNORE_PROJECT_GATEWAY=1\n"
    )


def test_a_mention_in_the_target_attaches_no_file(home, repo, tmp_path):
    (tmp_path / "outside.txt").write_text("CANARY-outside")
    repo.write({PLAN_PATH: f"See @{tmp_path}/outside.txt for more.\n"})
    assert "CANARY-outside" not in seen_after(home, repo.root, "Not a report.")


@pytest.mark.parametrize("state", ["state", "my (own) [state], *!"])
def test_logs_and_transcripts_stay_unread_though_the_user_allows_all_reading(home, project, state):
    settle(home, permissions={"allow": ["Read(//**)"]})
    log = home / state / "projects/p/x.txt"
    files = {"log": log, "transcript": home / ".claude/projects/p/x.txt", "open": home / "x.txt"}
    for name, file in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"CANARY-{name}")
    calls = [*map(read, files.values()), search(home), search(home / state), search(home / ".claude")]
    seen = seen_after(home, project, calls, REBUT_STATE_DIR=str(home / state))
    assert [name for name in files if f"CANARY-{name}" in seen] == ["open"]


@pytest.mark.smoke
def test_a_seat_is_resumed_for_repairs_and_later_rounds_and_each_request_is_counted_once(home, project):
    settle(home, verbose=True)
    with shell(home, project, script_for("debate", attack=("Not JSON.", debate()["attack"])), claude=True) as sh:
        result = sh.result("debate", PLAN_PATH, status=1)
    calls = [call for call in result["calls"] if call["seat"] == "adversary"]
    assert [(call["step"], call["resumed"], call["tokens"], call["cost"]) for call in calls] == [
        ("attack", False, 220, 2 * PRICE),
        ("rebut", True, 110, PRICE),
        ("check-patches", True, 110, PRICE),
    ]
    assert "Not JSON." in sh.of_step("rebut")[0].text
    assert "4| Entries never expire" not in sh.of_step("rebut")[0].news


def test_a_seat_whose_conversation_is_gone_is_replaced(home, project):
    def forget(turn):
        for transcript in home.glob(".claude/projects/*/*.jsonl"):
            if "debate/attack/adversary" in transcript.read_text():
                transcript.unlink()
        return debate()["defend"](turn)

    with shell(home, project, script_for("debate", defend=forget), claude=True) as sh:
        result = sh.result("debate", PLAN_PATH, status=1)
    assert result["status"] == "complete"
    assert any(note.startswith("adversary could not be resumed.") for note in result["notes"])


def test_a_report_cannot_name_a_conversation_to_resume(home, project):
    with shell(home, project, script_for("second-opinion", review=opinion()), claude=True) as sh:
        sh.result(*REVIEW, status=0)
    [other] = home.glob(".claude/projects/*/*.jsonl")
    proposals = [{"recommendation": "Map.", "reasoning": "Cheap.", "agent": name} for name in (other.stem, "a1")]
    frame = {"question": "Where?", "criteria": ["Cost"], "proposals": proposals, "independent": True}
    with shell(home, project, script_for("cross-critique", frame=frame), claude=True) as sh:
        done = sh.run("cross-critique", "Where?")
    assert ["second-opinion/review" in request.text for request in sh.of_step("critique")] == [False, False], (
        done.stderr
    )


def test_models_follow_the_config_and_a_program_can_sit_among_them(home, repo):
    repo.write({".rebut/config.json": '{"models": {"proponent": "haiku"}}'})
    with shell(home, repo.root, script_for("second-opinion"), claude=True) as sh:
        reviewer, refuter = sh.result(*REVIEW, f"--seat=reviewer={sh.relay}", status=1)["calls"]
    assert (reviewer["program"].split()[-1], reviewer["model"]) == ("relay.py", None)
    assert (refuter["program"], refuter["model"]) == (None, sh.requests[-1].body["model"])
    assert "haiku" in refuter["model"]


def test_the_budget_covers_the_whole_run_and_its_resumptions(home, project):
    with shell(home, project, script_for("council"), claude=True) as sh:
        stopped = sh.result("council", PLAN_PATH, f"--budget={4.5 * PRICE:g}", status=3)
        assert len(sh.requests) == 5
        refused = sh.run("--resume")
        finished = sh.result("--resume", "--budget=1", status=1)
    assert stopped["headline"].startswith("incomplete: the budget of $0.0027 is spent.")
    assert refused.stderr.endswith("hint: give a --budget above the $0.003 that the run has cost\n")
    assert len(sh.of_step("critique")) == 3
    assert sum(call["cost"] for call in finished["calls"]) == pytest.approx(len(sh.requests) * PRICE)


def test_a_seat_that_outruns_its_share_gets_what_the_others_left(home, project):
    script = script_for("council", critique__intent=(*([read(project / "calc.py")] for _ in range(6)), opinion()))
    with shell(home, project, script, claude=True) as sh:
        result = sh.result("council", PLAN_PATH, f"--budget={15 * PRICE:g}", status=1)
    assert "You were stopped part-way" in sh.of_step("critique")[-1].text
    assert sum(call["cost"] for call in result["calls"]) == pytest.approx(13 * PRICE)


def test_being_logged_out_is_said_in_one_line(home, project):
    with shell(home, project, claude=True) as sh:
        del sh.env["ANTHROPIC_API_KEY"]
        done = sh.run(*REVIEW)
    assert (done.returncode, sh.requests, done.stderr.count("not logged in")) == (3, [], 1)
    assert done.stderr.splitlines()[-1].startswith(
        "Stopped: claude is not logged in (run `claude auth login`, or set ANTHROPIC_API_KEY). To go on: "
    )


def test_a_rejected_key_halts_the_run_and_costs_no_seat_its_restart(home, project):
    with shell(home, project, script_for("second-opinion", review=401), claude=True, CLAUDE_CODE_MAX_RETRIES="0") as sh:
        result = sh.result(*REVIEW, status=3)
    assert result["headline"].startswith("incomplete: claude is not logged in")
    assert len(result["calls"]) == 1


def test_a_seat_that_meets_an_api_error_twice_is_missing(home, project):
    with shell(home, project, script_for("second-opinion", review=400), claude=True) as sh:
        result = sh.result(*REVIEW, status=3)
    assert result["headline"] == "incomplete: reviewer is missing (API Error: 400 scripted). This is not a pass."


def test_ctrl_c_stops_claude_and_the_run_can_go_on(home, project):
    released = threading.Event()
    script = script_for("second-opinion")
    refute = script.replies["refute"]
    script = script.but(refute=lambda turn: released.wait(120) and refute(turn))
    with shell(home, project, script, claude=True) as sh:
        with sh.start(*REVIEW) as process:
            eventually(lambda: sh.of_step("refute"))
            seats = psutil.Process(process.pid).children(recursive=True)
            assert "claude" in [child.name() for child in psutil.Process(process.pid).children()]
            process.send_signal(signal.SIGINT)
            process.communicate(timeout=60)
        released.set()
        assert process.returncode == 3
        assert not psutil.wait_procs(seats, timeout=30)[1]
        assert sh.result("--resume", status=1)["outcome"] == "concerns"
    assert len(sh.of_step("review")) == 1
