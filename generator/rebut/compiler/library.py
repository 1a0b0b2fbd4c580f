"""Load the shipped specs and a project's own, and compile them together."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from rebut.compiler.merging import Borrower, extended
from rebut.compiler.parts import Faults, Part
from rebut.compiler.protocol import Protocol, compile_protocol
from rebut.compiler.roles import Role, load_role
from rebut.compiler.rules import check_is_in_its_folder, entry_points
from rebut.compiler.versions import FIRST_SPECS, base_for, first
from rebut.shipped import SPECS
from rebut.sources.diagnostics import Diagnostic, Place, SourceError, printable, suggest
from rebut.sources.documents import Document, load_json, load_yaml
from rebut.sources.schema_check import check
from rebut_referee.core.data import Json
from rebut_referee.core.events import Lens
from rebut_referee.errors import RefusalError
from rebut_referee.journal.vocabulary import Vocabulary
from rebut_referee.project.config import lenses_in

OWN_FOLDER = ".rebut"
FOLLOW_UPS = "follow-ups"


@dataclass(frozen=True)
class Library:
    bundle: Json
    protocols: dict[str, Protocol]
    roles: dict[str, Role]
    lenses: list[Lens]
    vocabulary: Vocabulary
    references: dict[str, bytes]
    follow_ups: dict[str, Protocol]
    """They are started by `/rebut NAME`, so a protocol may have the same name."""

    def protocol_named(self, name: str) -> Protocol:
        """By its own name, or that of its command or skill. A protocol comes before a follow-up of its name."""
        everything = [*self.follow_ups.values(), *self.protocols.values()]
        known = {alias: each for each in everything for alias in (*each.compiled["commands"], each.name)}
        if name.lstrip("/") not in known:
            raise RefusalError(f'there is no protocol "{printable(name)}"', suggest(name, known))
        return known[name.lstrip("/")]


def load_library(project: Path | None, specs: Path = SPECS) -> Library:
    """Raises SourceError with every fault found."""
    return _Loader(specs, project / OWN_FOLDER if project else None).load()


def check_specs(path: Path) -> list[Diagnostic]:
    """A folder of specs, or one file in the company of the folder that it lies in."""
    path = path.absolute()
    folder = path if path.is_dir() else path.parent
    if path.is_file() and folder.name in ("protocols", FOLLOW_UPS, "roles"):
        folder = folder.parent
    loader = _Loader(folder, None) if (folder / "bundle.yaml").is_file() else _Loader(SPECS, folder)
    if (
        path.is_file()
        and path.parent == folder
        and path.suffix.lower() in (".yaml", ".yml")
        and not (folder / "bundle.yaml").is_file()
    ):
        loader = _Loader(SPECS, None, loose=[path])
    try:
        loader.load()
    except SourceError as error:
        return error.diagnostics
    return []


@dataclass
class _Loader:
    shipped: Path
    own: Path | None
    loose: list[Path] = field(default_factory=list)
    faults: Faults = field(default_factory=Faults)

    def load(self) -> Library:
        bundle = self._checked(
            load_yaml(self.shipped / "bundle.yaml", _label(self.shipped / "bundle.yaml")), "bundle"
        ).data
        vocabulary = load_yaml(self.shipped / "journal.yaml", _label(self.shipped / "journal.yaml")).data
        roles, (shipped, own) = self._roles(), self._specs("protocols", self.loose)
        shipped_follow_ups, own_follow_ups = self._specs(FOLLOW_UPS, [])
        references = {
            path.name: path.read_bytes()
            for folder in (self.shipped, self.own)
            for path in self._files(folder, "references", ".md")
        }
        self._check_config(roles)
        self._stop_on_faults()
        defaults = Part.of(load_yaml(self.shipped / "defaults.yaml", _label(self.shipped / "defaults.yaml")))
        whole = self._whole(shipped, own, defaults)
        whole = {name: whole[name] for name in (*bundle["protocols"], *whole) if name in whole}
        following = self._whole({**shipped, **shipped_follow_ups}, own_follow_ups, defaults)
        names = {**shipped_follow_ups, **own_follow_ups}
        following = {name: following[name] for name in (*bundle.get("follow_ups", []), *names) if name in names}
        for specs, follow in ((whole, False), (following, True)):
            for spec in specs.values():
                check_is_in_its_folder(spec, self.faults, follow_up=follow)
        self._stop_on_faults()
        protocols, follow_ups = (self._compiled(specs, roles, vocabulary) for specs in (whole, following))
        self._check_together([whole[name] for name in protocols], references)
        self._stop_on_faults()
        lenses = lenses_in((self.shipped / "lenses.md").read_text(encoding="utf-8"))
        return Library(bundle, protocols, roles, lenses, vocabulary, references, follow_ups)

    def _whole(self, shipped: dict[str, Part], own: dict[str, Part], defaults: Part) -> dict[str, Part]:
        """A shipped protocol is borrowed from as it was shipped, so an override changes only the one that it names."""
        lenders = dict(shipped)
        if any(spec.get("version") == 1 for spec in own.values()):
            kept = self._read(self._files(self.shipped, FIRST_SPECS, ".yaml"))
            lenders.update({first(spec.get("name")): spec for spec in kept})
        borrower = Borrower(lenders, defaults, self.faults)
        own = dict(own)
        for name, spec in own.items():
            if "extends" in spec:
                base = base_for(spec, borrower.lender(spec.get("extends")), lenders)
                own[name] = extended(borrower.lender(base), spec, self.faults)
        lenders.update({name: spec for name, spec in own.items() if name not in shipped})
        overrides = {name: borrower.resolved(spec) for name, spec in own.items() if name in shipped}
        return {name: borrower.lender(name) for name in {**shipped, **own}} | overrides

    def _compiled(self, specs: dict[str, Part], roles: dict[str, Role], vocabulary: Vocabulary) -> dict[str, Protocol]:
        return {name: each for name, spec in specs.items() if (each := self._compile(spec, roles, vocabulary))}

    def _compile(self, spec: Part, roles: dict[str, Role], vocabulary: Vocabulary) -> Protocol | None:
        faults = Faults()
        protocol = compile_protocol(spec, roles, vocabulary, faults)
        label = spec.document.label
        self.faults.found += [
            fault if fault.place.label == label else replace(fault, message=f"{fault.message} (as {label} uses it)")
            for fault in faults.found
        ]
        return protocol

    def _roles(self) -> dict[str, Role]:
        roles: dict[str, Role] = {}
        for path in self._files(self.shipped, "roles", ".md") + self._files(self.own, "roles", ".md"):
            with self._collecting():
                roles[path.stem] = load_role(path, _label(path), roles.get(path.stem))
        return roles

    def _specs(self, kind: str, loose: list[Path]) -> tuple[dict[str, Part], dict[str, Part]]:
        shipped = {spec.get("name"): spec for spec in self._read(self._files(self.shipped, kind, ".yaml", ".yml"))}
        own: dict[str, Part] = {}
        for spec in self._read(self._files(self.own, kind, ".yaml", ".yml") + loose):
            name, base = spec.get("name"), spec.get("extends")
            if base and base not in shipped:
                self.faults.add(spec["extends"], f'there is no shipped protocol "{base}"', suggest(base, shipped))
            elif name in own:
                self.faults.add(spec["name"], f'"{name}" is also in {own[name].document.label}', "keep one file")
            elif name in shipped and base != name:
                self.faults.add(
                    spec["name"],
                    f'there is already a protocol "{name}"',
                    f'rename this one, or add "extends: {name}" to override it',
                )
            else:
                own[name] = spec
        return shipped, own

    def _read(self, paths: list[Path]) -> Iterator[Part]:
        for path in paths:
            with self._collecting():
                spec = Part.of(self._checked(load_yaml(path, _label(path)), "protocol"))
                if spec.get("name") != path.stem:
                    self.faults.add(
                        spec["name"],
                        f'the protocol in {path.name} is named "{spec.get("name")}"',
                        "name the file for the protocol",
                    )
                yield spec

    def _check_config(self, roles: dict[str, Role]) -> None:
        if not self.own or not (path := self.own / "config.json").is_file():
            return
        with self._collecting():
            config = Part.of(self._checked(load_json(path, _label(path)), "config"))
            for role, part in config.named("models").items():
                if role not in roles:
                    self.faults.add(part, f'"{role}" is not a role', suggest(role, roles), key=True)

    def _check_together(self, specs: list[Part], references: dict[str, bytes]) -> None:
        owners: dict[str, str] = {}
        for spec in specs:
            for part in entry_points(spec):
                if part.value in owners:
                    self.faults.add(
                        part,
                        f'"/{part.value}" already starts "{owners[part.value]}"',
                        "a command and a skill each need a name of their own",
                    )
                owners.setdefault(part.value, spec.get("name"))
            for part in spec["skill"].each("references") if "skill" in spec else []:
                if part.value not in references:
                    self.faults.add(part, f"there is no references/{part.value}", suggest(part.value, references))

    def _files(self, folder: Path | None, kind: str, *suffixes: str) -> list[Path]:
        paths = (
            sorted(path for path in (folder / kind).glob("[!.]*") if path.suffix.lower() in suffixes) if folder else []
        )
        # A link in a clone could copy any file of the user's into a prompt.
        strays = [
            path
            for path in paths
            if folder == self.own and folder and not path.resolve().is_relative_to(folder.parent.resolve())
        ]
        self.faults.found += [
            Diagnostic(Place(_label(path)), "this link leads outside the project", "copy the file in")
            for path in strays
        ]
        return [path for path in paths if path not in strays]

    def _checked(self, document: Document, schema: str) -> Document:
        if faults := check(document, schema):
            raise SourceError(faults)
        return document

    @contextmanager
    def _collecting(self) -> Iterator[None]:
        try:
            yield
        except SourceError as error:
            self.faults.found += error.diagnostics

    def _stop_on_faults(self) -> None:
        if self.faults.found:
            raise SourceError(self.faults.found)


def _label(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
