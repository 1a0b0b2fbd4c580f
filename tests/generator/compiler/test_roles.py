import pytest

from rebut.compiler.library import load_library
from tests.support.own_specs import faults_in, spec, write

SHELL = (
    "this shell expansion would run a program",
    'Claude Code runs what follows "!`"; put a space between the two signs',
)


def role(more="", tools="Read", prompt="You audit."):
    return f"---\ndescription: An auditor.\ntools: [{tools}]\n{more}---\n{prompt}\n"


def test_a_projects_role_can_be_seated(here, roles_only):
    write(here, "roles/auditor.md", role("model: haiku\n"))
    write(here, "protocols/mine.yaml", spec(seats="{critic: {role: auditor}}"))
    auditor = load_library(here, roles_only).roles["auditor"]
    assert (auditor.tools, auditor.settings["model"], auditor.prompt) == (["Read"], "haiku", "You audit.")


@pytest.mark.parametrize(
    ("key", "why"),
    [
        ("hooks", "a role comes from a clone, and hooks would run a program"),
        ("permissionMode", "a role comes from a clone, and may not loosen permissions"),
        ("mcpServers", "a role comes from a clone, and a server is a program"),
        ("memory", "memory would give the role Write and Edit"),
    ],
)
def test_a_key_that_could_run_a_program_is_refused(here, roles_only, key, why):
    write(here, "roles/auditor.md", role(f"{key}: x\n"))
    assert faults_in(here, roles_only) == [(key, f'"{key}" is not allowed here', why)]


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("auditor", role(prompt="See !`id`"), ("!`", *SHELL)),
        ("auditor", role(prompt="```!\nid\n```"), ("```!", *SHELL)),
        ("auditor", role(prompt=""), ("", "the role has no prompt", "write it below the front matter")),
        ("auditor", role().replace("tools:", "tool:"), ("tool", 'unknown key "tool"', 'did you mean "tools"?')),
        ("An_X", role(), ("", "the file's name is not a role's name", "use lower-case letters, digits and hyphens")),
    ],
    ids=["inline shell", "fenced shell", "no prompt", "tool for tools", "bad name"],
)
def test_a_faulty_role_is_refused(here, roles_only, name, text, fault):
    write(here, f"roles/{name}.md", text)
    assert faults_in(here, roles_only) == [fault]


def test_a_shipped_reviewer_can_be_replaced_but_not_given_a_writing_tool(here):
    write(here, "roles/arbiter.md", role())
    assert load_library(here).roles["arbiter"].prompt == "You audit."
    write(here, "roles/arbiter.md", role(tools="Read, Bash"))
    message = '"arbiter" reviews in the shipped protocols, so it cannot have Bash'
    assert faults_in(here) == [("Bash", message, "take the tool out, or give this role a name of its own")]
