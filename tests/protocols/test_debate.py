import re
import time

import pytest

from tests.support.conversation import DIES, Conversation
from tests.support.markdown import token_types
from tests.support.protocols import (
    INVENTED,
    calls,
    configure,
    dispositions,
    play,
    read,
    refusal,
    rows,
    section,
    shown,
    today,
    turns,
    verdict,
)
from tests.support.scripts import ACCEPTED, PATCH, PLAN, PLAN_PATH, critique, debate, for_each, quote, script_for
from tests.support.shared import shared_files

REVIEW = f"Adversarial Review — {today()}"
NOTHING = {"critiques": []}
DEFEND = {"verdict": "defend", "argument": "Accepted.", "evidence": ACCEPTED}
FUTURE = {"verdict": "concede-future", "argument": "Next year."}
STALEMATE = {"verdict": "stalemate", "argument": "Nobody knows."}
UPHOLD, WITHDRAW = ({"stance": stance, "argument": "Checked."} for stance in ("uphold", "withdraw"))


def concede(old=PATCH["old"], new=PATCH["new"]):
    return {"verdict": "concede-patch", "argument": "True.", "patch": {"old": old, "new": new}}


def conceding(project, *responses, line=None, evidence=None):
    attack = {"critiques": [critique(evidence=evidence) for _ in responses]}
    defend = rows("responses", **{f"C{number}": each for number, each in enumerate(responses, 1)})
    return play(project, "debate", line, attack=attack, defend=defend, lens_review=NOTHING)


@pytest.mark.parametrize(
    ("severity", "response", "rebuttal", "reply", "disposition", "outcome"),
    [
        ("blocker", DEFEND, WITHDRAW, None, "defended", "proceed"),
        ("blocker", DEFEND, UPHOLD, DEFEND, "surviving", "rework"),
        ("blocker", DEFEND, UPHOLD, concede(), "patched", "proceed"),
        ("blocker", DEFEND, UPHOLD, FUTURE, "future", "patch-first"),
        ("blocker", DEFEND, UPHOLD, STALEMATE, "stalemate", "patch-first"),
        ("blocker", concede(), None, None, "patched", "proceed"),
        ("blocker", concede(new=PATCH["old"]), None, None, "pending", "patch-first"),
        ("major", DEFEND, UPHOLD, None, "surviving", "patch-first"),
        ("major", STALEMATE, None, None, "stalemate", "patch-first"),
        ("major", FUTURE, None, None, "future", "patch-first"),
        ("watch", DEFEND, UPHOLD, None, "surviving", "proceed"),
        ("watch", STALEMATE, None, None, "stalemate", "proceed"),
        ("watch", concede(old="Not in the plan"), None, None, "pending", "patch-first"),
    ],
)
def test_the_last_word_sets_the_disposition(project, severity, response, rebuttal, reply, disposition, outcome):
    talk = play(
        project,
        "debate",
        attack={"critiques": [critique(severity=severity)]},
        lens_review=NOTHING,
        defend=rows("responses", C1=response),
        rebut=rows("rebuttals", C1=rebuttal or {}),
        reply=rows("responses", C1=reply or {}),
    )
    assert (dispositions(talk), verdict(talk)) == ({"C1": disposition}, (outcome, outcome == "proceed"))
    later = ["rebut/adversary+"] * bool(rebuttal) + ["reply/defender+"] * bool(reply)
    later += ["check-patches/adversary+"] * ((reply or response).get("patch", {}).get("old") == PATCH["old"])
    assert calls(talk) == ["attack/adversary", "lens-review/lens", "defend/defender", *later]


def test_a_lens_critique_is_defended_and_patched_like_any_other(project):
    lens = {"critiques": [critique(severity="major"), critique("Restarts hurt", "major", ACCEPTED)]}
    defend, rebut = rows("responses", L1=concede(), L2=DEFEND), rows("rebuttals", L2=WITHDRAW)
    talk = play(project, "debate", attack=NOTHING, lens_review=lens, defend=defend, rebut=rebut)
    assert (dispositions(talk), verdict(talk)) == ({"L1": "patched", "L2": "defended"}, ("proceed", True))


def test_the_adversary_cannot_withdraw_a_lens_critique_for_a_defence_that_quotes_nothing(project):
    defend = rows("responses", L1={**DEFEND, "evidence": INVENTED})
    lens = {"critiques": [critique(severity="major")]}
    talk = play(
        project, "debate", attack=NOTHING, lens_review=lens, defend=defend, rebut=rows("rebuttals", L1=WITHDRAW)
    )
    assert (dispositions(talk), verdict(talk)) == ({"L1": "surviving"}, ("patch-first", False))


@pytest.mark.parametrize(
    ("response", "fate", "outcome"), [(concede(), "patched", "proceed"), (DEFEND, "merged", "rework")]
)
def test_a_lens_critique_that_repeats_another_is_merged_at_the_graver_severity(project, response, fate, outcome):
    talk = play(
        project,
        "debate",
        attack={"critiques": [critique(severity="watch")]},
        lens_review={"critiques": [critique("It fills up")]},
        defend=rows("responses", C1=response, L1={**STALEMATE, "into": "C1"}),
        reply=rows("responses", C1=DEFEND),
    )
    twin, repeat = talk.result["findings"]
    assert (twin["severity"], repeat["merged_into"], repeat["disposition"]) == ("blocker", "C1", fate)
    assert verdict(talk)[0] == outcome


def test_a_critique_whose_quote_is_not_found_is_still_debated_and_still_counts(project):
    attack = {"critiques": [critique(severity="major", evidence=INVENTED)]}
    talk = play(project, "debate", attack=attack, lens_review=NOTHING)
    assert '"check": "failed"' in talk.briefs_for("defend")[0]
    assert (dispositions(talk), verdict(talk)) == ({"C1": "unverified"}, ("patch-first", False))


def test_a_patch_that_does_not_hold_stays_pending_with_the_reason(project):
    talk = play(project, "debate", check_patches=for_each("checks", holds=False, reason="Line 5 says otherwise."))
    assert (dispositions(talk)["C1"], verdict(talk)) == ("pending", ("patch-first", False))
    assert read(project).startswith(PLAN)
    assert PATCH["new"] in talk.briefs_for("check-patches")[0]
    assert "Line 5 says otherwise." in section(project, REVIEW)


def test_the_lens_and_the_adversary_first_read_blind_to_each_other(project):
    talk = play(project, "debate")
    assert "grows without bound" not in turns(talk, "lens-review")[-1]
    assert "Nobody sees it fill" not in turns(talk, "attack")[0]
    assert [call["model"] for call in talk.result["calls"][:3]] == ["opus", "sonnet", "opus"]


def test_with_agent_teams_the_seats_are_named_teammates(project, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", "1")
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", "cli")
    talk = play(project, "debate")
    assert sorted(re.findall(r'"name": "(.*?)"', "".join(talk.heard))) == ["adversary", "defender", "lens-operability"]
    assert "TaskStop" not in talk.heard[-1]
    assert talk.type("Keep it.").context.count("CALL TaskStop") == 3


def test_a_thirteenth_critique_is_kept(project):
    talk = play(project, "debate", attack={"critiques": [critique(f"Point {n}", "watch") for n in range(13)]})
    assert (len(turns(talk, "attack")), "C13" in dispositions(talk)) == (1, True)


def test_the_review_lists_each_kind_under_its_heading(project):
    titles = ("Survives", "Patched", "Later", "Unknown", "Answered")
    talk = play(
        project,
        "debate",
        attack={"critiques": [critique(title, "major") for title in titles]},
        defend=rows("responses", C1=DEFEND, C2=concede(), C3=FUTURE, C4=STALEMATE, C5=DEFEND, L1=DEFEND),
        rebut=rows("rebuttals", C1=UPHOLD, C5=WITHDRAW, L1=UPHOLD),
    )
    fails, quoted = "A month of sign-ins exhausts memory.", "> Entries never expire"
    answer = "- **Falsifier:** Soak it.\n- **The defender's last word:** "
    upheld = f"{answer}Accepted.\n- **The adversary's last word:** Checked."
    assert section(project, REVIEW).split("\n\n") == [
        "Verdict: **patch-first**. Settle the open points before you build.",
        "Lens: operability. It runs in production.",
        *("### Surviving critiques", "#### C1 (major, surviving): Survives", fails, quoted, upheld),
        *("### Patches applied", "#### C2 (major, patched): Patched", fails, "Patched at docs/research/x.md:4."),
        *(
            "### Lens critiques",
            "#### L1 (watch, surviving): Nobody sees it fill",
            fails,
            "> one in-memory map",
            upheld,
        ),
        *("### Future work", "#### C3 (major, future): Later", fails, quoted, f"{answer}Next year."),
        *("### Open questions", "#### C4 (major, stalemate): Unknown", fails, quoted, f"{answer}Nobody knows."),
        "Settled: 1 defended.",
    ]
    assert talk.heard[-1].endswith("Ask whether to keep the edits; /rebut undo takes them back.")


def test_a_second_review_that_day_is_numbered(project):
    for _ in range(3):
        play(project, "debate", attack=NOTHING, lens_review=NOTHING)
    headings = [line for line in read(project).split("\n") if line.startswith("## Adv")]
    assert headings == [f"## {REVIEW}", f"## {REVIEW} (2)", f"## {REVIEW} (3)"]


def test_each_place_is_true_after_all_the_patches(project):
    talk = conceding(
        project,
        concede("Add metrics", "Third patch"),
        concede("We keep sessions in one in-memory map.", "First patch\n## grows, as this is set apart\nby lines"),
        concede("A restart signs every user out, which we accept.\n", "Second patch\n\n\n"),
    )
    lines = read(project).split("\n")
    places = {each["id"]: int(each["patched_at"].rpartition(":")[2]) for each in talk.result["findings"]}
    assert {name: lines[line - 1] for name, line in places.items()} == {
        "C1": "- [ ] 1.2 Third patch",
        "C2": "First patch",
        "C3": "Second patch",
    }
    assert f"Patched at {PLAN_PATH}:{places['C1']}.\n" in read(project)


def test_a_patch_that_overlaps_another_is_pending(project):
    talk = conceding(project, concede(), concede("memory is cheap", "memory is dear"))
    assert (dispositions(talk), verdict(talk)) == ({"C1": "patched", "C2": "pending"}, ("patch-first", False))
    assert read(project).startswith(PLAN.replace(PATCH["old"], PATCH["new"]))
    assert "it overlaps another patch.\n\nThe patch:\n\n```diff\n-memory is cheap\n+memory is dear\n```" in read(
        project
    )
    assert talk.result["notes"] == ["The patch for C2 was not applied: it overlaps another patch."]


@pytest.mark.parametrize(
    "new", ["\n- [ ] 1.3 Expire entries", "\n\n## Rollback\n\nRestart.", "\n\n```sh\n# go\nmake\n```"]
)
def test_a_patch_that_adds_a_task_a_heading_or_a_fence_lands_as_written(project, new):
    talk = conceding(project, concede("Add metrics", f"Add metrics{new}"))
    assert dispositions(talk) == {"C1": "patched"}
    assert read(project).startswith(f"{PLAN.rstrip()}{new}\n\n## {REVIEW}")


def test_the_user_is_shown_the_diff_with_the_result(project):
    talk = play(project, "debate")
    assert talk.notices[-1].endswith(talk.result["edits"][0]["diff"].rstrip("\n"))


def test_an_earlier_review_is_neither_quoted_nor_patched(repo, project):
    earlier = f"\n## Adversarial Review — 2026-01-01\n\n> {PATCH['old']}\n\nOnly the review says this.\n"
    repo.write({PLAN_PATH: PLAN + earlier})
    attack = tuple({"critiques": [critique(evidence=quote(words, 20))]} for words in ("Only the review", PATCH["old"]))
    talk = play(project, "debate", attack=attack, defend=rows("responses", C1=concede()), lens_review=NOTHING)
    assert "the quote is from an earlier review" in turns(talk, "attack")[1]
    assert [each["line"] for each in talk.result["findings"][0]["evidence"]] == [4]
    assert read(project).startswith(PLAN.replace(PATCH["old"], PATCH["new"]) + earlier)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.ipynb", '{"cells": [{"source": ["Entries never expire"]}]}\n'),
        ("a.yaml", "policy: Entries never expire\n"),
        ("Dockerfile", 'FROM python\nLABEL policy="Entries never expire"\n'),
        ("requirements.txt", "redis  # Entries never expire\n"),
    ],
)
def test_a_file_that_is_not_prose_gets_patches_only(repo, project, name, text):
    repo.write({name: text})
    talk = conceding(
        project, concede("never expire", "expire"), line=f"/debate {name}", evidence=quote(line=1, path=name)
    )
    talk.type("/rebut apply")
    assert (read(project, name), dispositions(talk)) == (text.replace("never ", ""), {"C1": "patched"})


def test_the_review_is_wrapped_like_the_document(repo, project):
    repo.write({PLAN_PATH: PLAN + "\nThe cache keeps every entry in memory for as long as the process\nlives.\n"})
    play(project, "debate", attack={"critiques": [{**critique(), "failure": "It fills up, and stops. " * 20}]})
    assert max(len(line) for line in read(project).split("\n") if line[:1] != "#") == 64


@pytest.mark.parametrize("text", ["a\n\n## Verdict", "a\n===", "```\na", "<!-- a", "[x] a\n- [ ] b", "<script>"])
def test_a_seats_words_open_no_heading_fence_comment_or_task_box(repo, project, text, tmp_path_factory, monkeypatch):
    def structure(words):
        monkeypatch.setenv("REBUT_STATE_DIR", str(tmp_path_factory.mktemp("state")))
        repo.write({PLAN_PATH: PLAN})
        said = {**critique(words), "failure": words, "falsifier": words}
        responses = rows("responses", C1=FUTURE, C2={**FUTURE, "argument": words}, C3=STALEMATE, L1=FUTURE)
        lens = {"lens": "security", "why": words}
        play(project, "debate", lens=lens, attack={"critiques": [said] * 3}, defend=responses)
        found = token_types(read(project))
        boxes = [line for line in read(project).split("\n") if line.startswith(("- [ ]", "- [x]", "[x]"))]
        return [found[kind] for kind in ("heading_open", "fence", "html_block", "html_inline")], boxes

    assert structure(text) == structure("Plain words.")


def test_the_lead_picks_a_lens_only_when_none_is_given(project):
    talk = play(project, "debate", lens=({"lens": "astrology", "why": "?"}, {"lens": "cost", "why": "It is dear."}))
    assert shown(talk) == ["Lens: cost. It is dear."]
    assert turns(play(project, "debate", f"/debate {PLAN_PATH} | cost", attack=NOTHING), "lens") == []


def lens_brief(project, given):
    talk = play(project, "debate", f"/debate {PLAN_PATH} | {given}", attack=NOTHING)
    return talk.briefs_for("lens-review")[0].partition("## Your lens\n> ")[2].partition("\n")[0]


@pytest.mark.parametrize("name", ["security", "operability", "api-evolution", "niche-construction", "Semiotic"])
def test_a_known_lens_brings_its_text(project, name):
    assert lens_brief(project, name).startswith(f'{{"name": "{name.lower()}", "text": "')


def test_any_other_lens_is_used_as_typed(project):
    assert lens_brief(project, "a tired nurse's $HOME") == '{"name": "a tired nurse\'s $HOME"}'


@pytest.mark.parametrize("file", [".rebut/lenses.md", "docs/research/world-interaction-lenses.md"])
def test_a_project_adds_and_replaces_lenses(repo, project, file):
    repo.write({file: "\ufeff# Ours\r\n\r\n## tides\r\n\r\nAsk what ebbs.\r\n\r\n## Security\r\nOur way.\r\n"})
    assert lens_brief(project, "tides") == '{"name": "tides", "text": "Ask what ebbs."}'
    assert lens_brief(project, "security") == '{"name": "Security", "text": "Our way."}'


def test_outside_edit_roots_the_edits_wait(repo, project):
    repo.write({"docs/research-old/x.md": PLAN})
    talk = Conversation(project, script_for("debate").but(**debate("docs/research-old/x.md")))
    talk.run("/debate docs/research-old/x.md")
    assert (read(project, "docs/research-old/x.md"), dispositions(talk)["C1"]) == (PLAN, "pending")
    assert verdict(talk) == ("patch-first", False)
    talk.type("/rebut apply")
    assert PATCH["new"] in read(project, "docs/research-old/x.md")
    assert verdict(talk) == ("proceed", True)


@pytest.mark.parametrize("root", [".", "docs", "./docs/", "docs/*", PLAN_PATH])
def test_edit_roots_are_read_as_people_write_them(repo, project, root):
    configure(repo, edit_roots=[root], outside_roots="refuse")
    assert dispositions(play(project, "debate"))["C1"] == "patched"


def test_a_project_may_refuse_targets_outside_its_roots(repo, project):
    configure(repo, outside_roots="refuse")
    (project / "docs/research/link.md").symlink_to("../spikes.md")
    for path in ("docs/spikes.md", "docs/research/link.md"):
        assert "docs/spikes.md is outside edit_roots" in refusal(project, f"/debate {path}")


def test_the_file_must_exist_inside_the_project(project):
    (project.parent / "outside.md").write_text(PLAN)
    (project / "link.md").symlink_to("../outside.md")
    assert "is outside the project" in refusal(project, "/debate link.md")
    assert "docs/y.md does not exist" in refusal(project, "/debate docs/y.md")


def test_with_no_file_the_user_is_asked_for_one(project):
    talk = Conversation(project, script_for("debate"))
    assert talk.type("/debate").context.endswith("Which file should be debated?")
    talk.type(PLAN_PATH)
    assert talk.play()["outcome"] == "proceed"


def test_after_thirty_minutes_there_are_partial_findings_and_no_edits(project, monkeypatch):
    def late(turn):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + 31 * 60)
        return for_each("responses", **DEFEND)(turn)

    talk = play(project, "debate", defend=late)
    assert talk.result["headline"].startswith("incomplete: the deadline of 30 minutes passed.")
    assert (sorted(dispositions(talk)), read(project)) == (["C1", "C2", "L1"], PLAN)


def test_a_missing_lens_means_no_verdict_and_no_edits(project):
    talk = play(project, "debate", lens_review=DIES)
    assert (verdict(talk), talk.result["missing"], read(project)) == ((None, False), ["lens"], PLAN)


def check_only_the_patches_change(repo, original):
    """Patches the first and the last line of prose, and then takes it all back."""
    text = original.decode()
    lines = text.partition("## Adversarial Review")[0].removeprefix("\ufeff").replace("\r", "").split("\n")
    prose = [line for line in lines if len(line) > 20 and text.count(line) == 1 and "[" not in line]
    chosen = [prose[0], prose[-1]]
    repo.write({PLAN_PATH: original})
    file = repo.root / PLAN_PATH
    file.chmod(0o750)
    evidence = quote(chosen[0], lines.index(chosen[0]) + 1)
    talk = conceding(repo.root, *(concede(old, old[:-4] + "Mend") for old in chosen), evidence=evidence)
    assert dispositions(talk) == {"C1": "patched", "C2": "patched"}
    for old in chosen:
        text = text.replace(old, old[:-4] + "Mend")
    assert file.read_bytes().startswith(text.encode())
    assert section(repo.root, REVIEW).startswith("Verdict: **proceed**")
    assert ("\r\n" in text) is ("\n" not in read(repo.root)[len(text) :].replace("\r\n", ""))
    assert file.stat().st_mode & 0o777 == 0o750
    talk.type("/rebut undo")
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (original, 0o750)


@pytest.mark.parametrize("sample", shared_files("samples/*/**/*.md"))
def test_patches_land_in_other_peoples_documents_and_every_other_byte_stays(repo, sample):
    check_only_the_patches_change(repo, sample.read_bytes())


AWKWARD = {
    "crlf": PLAN.replace("\n", "\r\n"),
    "bom": "\ufeff" + PLAN.partition("\n\n")[2],
    "no last newline": PLAN + "\nThe last line has no end to it",
    "unclosed fence": PLAN + "\n````sh\n## a heading only in looks\n```",
    "unclosed comment": PLAN + "\n<!-- a note that nobody closed\n",
    "front matter and blanks": "---\nstatus:   draft\n---\n" + PLAN.replace("map.", "map.  \t") + "\n\n\n",
    "accents": PLAN.replace("sessions", "cafe\u0301 の sessions\u00a0"),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_patches_land_in_awkward_documents_and_every_other_byte_stays(repo, name):
    check_only_the_patches_change(repo, AWKWARD[name].encode())


def test_a_finished_task_that_a_patch_unticks_is_named(project):
    unticking = {"old": "- [x] 1.1 Write the map", "new": "- [ ] 1.1 Write the map"}
    talk = play(
        project, "debate", reply=for_each("responses", verdict="concede-patch", argument="No.", patch=unticking)
    )
    assert talk.result["notes"] == ["A patch changed, dropped or unticked a finished task: 1.1 Write the map #core"]
