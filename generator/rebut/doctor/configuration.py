"""Settings that keep the hooks, or a run, from working."""

import os
from collections.abc import Iterator
from pathlib import Path

from rebut.doctor.notes import Note, problem, warning
from rebut.install.site import Site
from rebut.sources.diagnostics import SourceError
from rebut.sources.documents import Document, load_json
from rebut.validation.settings import TEAMS_FLAG, check_settings
from rebut_referee.errors import RefusalError
from rebut_referee.project.config import CONFIG, load_config
from rebut_referee.store.folders import state_folder

_NEEDED_TOOLS = ("Agent", "SendMessage", "Bash")


def check_configuration(sites: list[Site], project: Path) -> Iterator[Note]:
    documents = []
    for path in _settings_files(sites):
        try:
            documents.append(_read(path))
        except RefusalError as refusal:
            yield problem(str(refusal), f"mend {path}")
    yield from _disabled_hooks(documents)
    yield from _denied_tools(documents)
    yield from _missing_teams(documents, project)
    yield from _unwritable_state()


def _settings_files(sites: list[Site]) -> list[Path]:
    """The one that wins comes first."""
    paths = []
    for site in sites:
        paths += [site.folder / "settings.local.json"] if site.project else []
        paths.append(site.folder / "settings.json")
    return [path for path in paths if path.is_file() and path.read_bytes().strip()]


def _read(path: Path) -> Document:
    document = load_json(path, str(path))
    if faults := check_settings(document):
        raise SourceError(faults)
    return document


def _disabled_hooks(documents: list[Document]) -> Iterator[Note]:
    deciding = next((document for document in documents if "disableAllHooks" in document.data), None)
    if deciding and deciding.data["disableAllHooks"]:
        yield problem(
            "hooks are disabled, so the referee never starts", f'take "disableAllHooks" out of {deciding.label}'
        )


def _denied_tools(documents: list[Document]) -> Iterator[Note]:
    for document in documents:
        for tool in _NEEDED_TOOLS:
            if tool in document.data.get("permissions", {}).get("deny", []):
                yield warning(
                    f"{tool} is denied, so a run that needs it ends incomplete",
                    f'take "{tool}" out of permissions.deny in {document.label}',
                )


def _missing_teams(documents: list[Document], project: Path) -> Iterator[Note]:
    try:
        required = load_config(str(project))["teams"] == "required"
    except RefusalError:
        return  # Reported with the project's specs.
    environments = [*(document.data.get("env", {}) for document in documents), os.environ]
    if required and next((env[TEAMS_FLAG] for env in environments if TEAMS_FLAG in env), "") in ("", "0", "false"):
        yield problem(f'"teams" is "required" in {CONFIG}, and agent teams are off', "rebut install --teams")


def _unwritable_state() -> Iterator[Note]:
    state = Path(state_folder()).absolute()
    nearest = next(folder for folder in (state, *state.parents) if os.path.lexists(folder))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        yield problem(f"run logs cannot be written to {state}", "set REBUT_STATE_DIR to a folder that you can write to")
