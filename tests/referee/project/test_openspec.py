import pytest

from rebut_referee.store.folders import find_run
from rebut_referee.store.log import read_ledger
from tests.support.conversation import Conversation
from tests.support.protocols import play, read, refusal, rows, verdict
from tests.support.repos import Repo
from tests.support.scripts import CHANGE, PATCH, PLAN, critique, quote

SCHEMA = """\
name: lean
artifacts:
  - id: brief
    generates: brief.md
    instruction: |
      generates: design.md
  - {id: notes, generates: "notes/**/*.md"}
  - id: specs
    generates: specs/**/*.md
  - id: work
    generates: todo.md
apply:
  tracks: todo.md
"""
LEAN_CHANGE = {
    f"{CHANGE}/brief.md": PLAN,
    f"{CHANGE}/notes/a/b.md": "Notes.\n",
    f"{CHANGE}/specs/cache/spec.md": "It SHALL.\n",
    f"{CHANGE}/todo.md": "- [x] 7.1 Begin\n- [ ] 7.2 End\n",
}
CHOSEN = {f"{CHANGE}/.openspec.yaml": "\ufeffschema: 'lean' # ours\r\ncreated: 2026-01-01\r\n"}


def frozen(project, line="/battle-test add-cache"):
    reply = Conversation(project).type(line)
    assert reply.decision != "block", reply.reason
    return read_ledger(find_run(str(project))).target


@pytest.mark.parametrize(
    "files",
    [
        {**CHOSEN, "openspec/config.yaml": "schema: other\n", "openspec/schemas/lean/schema.yaml": SCHEMA},
        {"openspec/config.yml": "schema: lean\n", "openspec/schemas/lean/schema.yaml": SCHEMA},
        CHOSEN,
    ],
    ids=["the change's choice", "the project's choice", "the user's schema"],
)
def test_a_change_is_read_by_its_own_schema(repo, home, files):
    Repo(home).write({".local/share/openspec/schemas/lean/schema.yaml": SCHEMA if files is CHOSEN else "name: lean"})
    repo.write({**LEAN_CHANGE, **files})
    target = frozen(repo.root)
    assert target["paths"] == [f"{CHANGE}/brief.md", f"{CHANGE}/notes/a/b.md"]
    assert [file["path"] for file in target["files"][2:]] == [f"{CHANGE}/specs/cache/spec.md"]
    assert [task["id"] for task in target["tasks"]] == ["7.1", "7.2"]


def test_tasks_come_from_the_file_that_the_schema_tracks(repo):
    repo.write({**LEAN_CHANGE, **CHOSEN, "openspec/schemas/lean/schema.yaml": SCHEMA})
    target = frozen(repo.root, '/dev-loop add-cache 7.2 --check "true"')
    assert (target["text"], target["task_files"]) == ("7.2 End", [f"{CHANGE}/todo.md"])


def test_a_schema_does_not_bring_in_a_secret(repo):
    files = {"openspec/schemas/lean/schema.yaml": SCHEMA.replace("brief.md", ".env"), f"{CHANGE}/.env": "KEY=1\n"}
    repo.write({**LEAN_CHANGE, **CHOSEN, **files})
    assert f"{CHANGE}/.env is" in refusal(repo.root, "/battle-test add-cache")


def test_a_number_that_two_tasks_share_is_refused(repo):
    repo.write({f"{CHANGE}/tasks.md": "- [ ] 1.1 A\n- [ ] 1.1 B\n"})
    assert "has 2 tasks numbered 1.1" in refusal(repo.root, '/dev-loop add-cache 1.1 --check "true"')


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        (SCHEMA.replace("brief.md", "../../../calc.py"), "../../../calc.py, which is no path inside a change"),
        (SCHEMA.replace("tracks: ", "tracks: /"), "/todo.md, which is no path inside a change"),
        (SCHEMA.replace("name: lean", "name: a: b"), "cannot be read as YAML at line 1"),
        ("name: lean\n", "lists no artifacts"),
        (None, "has the schema lean, which is not installed"),
    ],
)
def test_a_schema_that_cannot_be_followed_is_refused_with_the_cause(repo, schema, cause):
    repo.write({**LEAN_CHANGE, **CHOSEN, **({"openspec/schemas/lean/schema.yaml": schema} if schema else {})})
    assert cause in refusal(repo.root, "/battle-test add-cache")


@pytest.fixture
def store(tmp_path):
    store = Repo(tmp_path / "team plans")
    store.write({f"{CHANGE}/proposal.md": PLAN})
    return store


def register(home, store):
    registry = f"version: 1\nstores:\n  team:\n    backend:\n      type: git\n      local_path: {store.path}\n"
    Repo(home).write({".local/share/openspec/stores/registry.yaml": registry})


@pytest.mark.parametrize("named_by", ["project", "user"])
def test_a_change_in_a_registered_store_is_reviewed_and_patched_there(tmp_path, home, store, named_by):
    register(home, store)
    code = Repo(tmp_path / "code")
    if named_by == "project":
        code.write({"openspec/config.yaml": "store: team\n"})
    else:
        Repo(home).write({".config/openspec/config.json": '{"defaultStore": "team"}'})
    assert "the active changes are: add-cache" in Conversation(code.root).type("/battle-test").context
    talk = play(
        code.root,
        "battle-test",
        attack={"critiques": [critique(evidence=quote(path=f"{store.path}/{CHANGE}/proposal.md"))]},
        defend=rows("responses", C1={"verdict": "concede-patch", "argument": "True.", "patch": PATCH}),
    )
    assert "Verdict: **Patch first**" in read(store.root, f"{CHANGE}/battle-test.md")
    talk.type("/rebut apply")
    assert (PATCH["new"] in read(store.root, f"{CHANGE}/proposal.md"), verdict(talk)) == (True, ("proceed", True))


@pytest.mark.parametrize("pointer", ["team", "../team plans"])
def test_a_store_that_the_user_has_not_registered_is_not_followed(tmp_path, store, pointer):
    code = Repo(tmp_path / "code")
    code.write({"openspec/config.yaml": f"store: {pointer}\n"})
    assert "which you have not registered" in refusal(code.root, "/battle-test add-cache")


def test_a_project_with_changes_of_its_own_ignores_a_pointer(repo, home, store):
    register(home, store)
    repo.write({"openspec/config.yaml": "store: team\n"})
    assert play(repo.root, "battle-test").result["target"]["paths"][0] == f"{CHANGE}/proposal.md"
