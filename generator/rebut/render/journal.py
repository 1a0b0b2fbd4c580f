"""The openspec-journal skill, and its script: the referee's journal modules joined into one file."""

import json
import re
from collections import defaultdict
from pprint import pformat

from rebut.layout import Files
from rebut.render.templating import TEMPLATES
from rebut.shipped import REFEREE
from rebut_referee.journal.usage import field_meaning
from rebut_referee.journal.vocabulary import Vocabulary

# Patterns do for source that ruff has formatted, in a fraction of the time that ast takes.
_DOCSTRING = re.compile(r'\A""".*?"""', re.DOTALL)
_IMPORT = re.compile(r"\n(?:import (\S+)|from (\S+) import (\([^)]*\)|.*))")


def journal_files(vocabulary: Vocabulary) -> Files:
    plain = json.loads(json.dumps(vocabulary))  # A YAML loader's own types would not print as literals.
    modules: dict[str, str] = {}
    _gather("rebut_referee.journal.command", modules)
    script = TEMPLATES.get_template("journal/openspec-journal.py.j2").render(
        imports=_outside_imports("".join(modules.values())),
        modules="\n\n\n".join(_body(name, source) for name, source in modules.items()),
        vocabulary=pformat(plain, width=120, sort_dicts=False),
    )
    skill = TEMPLATES.get_template("journal/SKILL.md.j2").render(plain, meaning=field_meaning)
    return {
        "skills/openspec-journal/SKILL.md": skill.encode(),
        "skills/openspec-journal/scripts/openspec-journal.py": script.encode(),
    }


def _gather(name: str, modules: dict[str, str]) -> None:
    """Adds a module's source after that of the modules it imports."""
    path = REFEREE.parent.joinpath(*name.split("."))
    source = (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_text(encoding="utf-8")
    for _, imported, _ in _IMPORT.findall(source):
        if imported.startswith(REFEREE.name) and imported not in modules:
            _gather(imported, modules)
    modules[name] = source


def _body(name: str, source: str) -> str:
    return f"# ---- {name}\n\n\n" + _IMPORT.sub("", _DOCSTRING.sub("", source)).strip()


def _outside_imports(source: str) -> str:
    whole: set[str] = set()
    parts: dict[str, set[str]] = defaultdict(set)
    for module, parent, names in _IMPORT.findall(source):
        if module:
            whole.add(f"import {module}")
        elif not parent.startswith((REFEREE.name, "__future__")):
            parts[parent].update(re.findall(r"\w+", names))
    partial = [f"from {parent} import {', '.join(sorted(names))}" for parent, names in parts.items()]
    return "\n".join(sorted(whole) + sorted(partial))
