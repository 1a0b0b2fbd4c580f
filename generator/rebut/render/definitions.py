"""The files that Claude Code reads as agents, commands and skills."""

from rebut.compiler.library import Library
from rebut.compiler.protocol import Protocol
from rebut.layout import Files, Layout
from rebut.render.prose.manual import manual
from rebut.render.templating import MARK, as_yaml, front_matter, render

_CONTROL = {
    "name": "rebut",
    "description": "List the review protocols, or act on a run.",
    "argument-hint": "[show | fix | recheck | dispute | dismiss | status | resume | cancel | apply | undo]",
    "disable-model-invocation": True,
}


def agent_files(library: Library, layout: Layout) -> Files:
    files = {}
    for role in library.roles.values():
        name = role.name if layout is Layout.PLUGIN else layout.agent_prefix + role.name
        fields = {"name": name, **role.settings, "tools": ", ".join(role.tools) or []}
        if not role.writing_tools:
            # Its brief has the team's rules, from the base. The checkout's may be the very change under review.
            fields.setdefault("omitClaudeMd", True)
        # The mark is a YAML comment here, to keep it out of the seat's prompt.
        heading = front_matter(fields).replace("\n", f"\n# {MARK}\n", 1)
        files[f"agents/{name}.md"] = f"{heading}\n{role.prompt}\n".encode()
    return files


def command_files(library: Library) -> Files:
    files = {"commands/rebut.md": render("control.md.j2", fields=_CONTROL)}
    for protocol in (each for each in library.protocols.values() if "command" in each.spec):
        name = protocol.spec["command"]
        fields = {**_entry(protocol, name, protocol.spec["description"]), "disable-model-invocation": True}
        files[f"commands/{name}.md"] = render("command.md.j2", fields=fields)
    return files


def skill_files(library: Library) -> Files:
    files = {}
    for protocol in (each for each in library.protocols.values() if "skill" in each.spec):
        skill = protocol.spec["skill"]
        files.update({f"skills/{skill['name']}/{name}": content for name, content in _skill(protocol, library).items()})
    return files


def _skill(protocol: Protocol, library: Library) -> Files:
    skill = protocol.spec["skill"]
    references = skill.get("references", [])
    fields = _entry(protocol, skill["name"], skill["when"]) | (
        {"disable-model-invocation": True} if skill.get("user_only") else {}
    )
    files = {"SKILL.md": render("skill.md.j2", fields=fields, references=references)}
    for name in references:
        mark = f"<!-- {MARK} -->\n" if name.endswith(".md") else ""
        files[f"references/{name}"] = mark.encode() + library.references[name].replace(b"\r\n", b"\n")
    files["references/protocol.md"] = manual(protocol, library)
    if "codex" in skill:
        policy = {"allow_implicit_invocation": not skill.get("user_only", False)}
        files["agents/openai.yaml"] = f"# {MARK}\n{as_yaml({'interface': skill['codex'], 'policy': policy})}".encode()
    return files


def _entry(protocol: Protocol, name: str, description: str) -> dict[str, object]:
    return {"name": name, "description": description, "argument-hint": protocol.compiled["arguments"]["hint"]}
