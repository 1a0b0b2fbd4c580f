"""Put off the imports that most hooks never use. Only a hook's own process does this, before it imports the rest.

Every module names its imports at its top, and together they reach nearly the whole referee. Loading all of that takes
longer than any hook's work does.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from types import ModuleType

STANDARD = ("difflib", "glob", "hashlib", "pyexpat", "shlex", "shutil", "subprocess", "tempfile", "textwrap", "tomllib")
PACKAGES = ("core", "formats", "hooks", "journal", "markdown", "project", "runs", "store")
_CALLED_OFTEN = ("core.expressions", "core.operations", "core.levels", "markdown.lines")


def defer_imports() -> None:
    for name in STANDARD:
        sys.modules.setdefault(name, _OnFirstUse(name))
    for name in our_modules():
        sys.modules.setdefault(name, _OnFirstCall(name))


def our_modules() -> list[str]:
    """Those that may wait. Each of their public lower-case names must be a function."""
    root = os.path.dirname(os.path.dirname(__file__))
    names = []
    for package in PACKAGES:
        for file in os.listdir(os.path.join(root, package)):
            name = f"{package}.{file.removesuffix('.py')}"
            if file.endswith(".py") and not file.startswith("_") and name not in _CALLED_OFTEN:
                names.append(f"rebut_referee.{name}")
    return names


class _OnFirstUse(ModuleType):
    """Stands in for a module until something is taken from it."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(_loaded(self.__name__), name)


class _OnFirstCall(_OnFirstUse):
    """Also lends out its functions, which are its lower-case names, without loading."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("_") or not name.islower() or sys.modules.get(self.__name__) is not self:
            return super().__getattr__(name)
        return _forwarder(self.__name__, name)


def _forwarder(module: str, name: str) -> Callable[..., object]:
    def forward(*arguments: object, **options: object) -> object:
        return getattr(_loaded(module), name)(*arguments, **options)

    return forward


def _loaded(name: str) -> ModuleType:
    if isinstance(sys.modules[name], _OnFirstUse):
        del sys.modules[name]
        __import__(name)
    return sys.modules[name]
