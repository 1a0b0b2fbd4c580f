"""The generator: a full build, the same with ten times the protocols, and the start of the command line."""

import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.measuring import BARE_PYTHON, Command, Figure, peak_megabytes, time_ratio
from rebut.building import SPECS as SPECS_IN_CHECKOUT
from rebut.shipped import SPECS

REBUT = Path(sys.executable).with_name("rebut")


def _full_build(checkout: Path, env: dict[str, str]) -> Command:
    """Every file is written each time, as in a first build."""

    def remove_output() -> None:
        for path in checkout.iterdir():
            if path.is_dir() and path.name != SPECS_IN_CHECKOUT.parts[0]:
                shutil.rmtree(path)

    return Command([REBUT, "build"], cwd=checkout, env=env, before=remove_output)


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        # An installed package has its byte code, so it is kept here too, whatever the caller's setting.
        env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(root / "bytecode")}
        bare = BARE_PYTHON._replace(env=env)
        build, tenfold = (_full_build(_checkout(root, copies), env) for copies in (1, 10))
        usage = time_ratio(Command([REBUT, "--help"], env=env), bare)
        return [
            Figure("generator: a full build", time_ratio(build, bare), "times python3 -c pass", 30),
            Figure("generator: a full build's memory", peak_megabytes(build), "MB", 60),
            Figure("generator: ten times the protocols", time_ratio(tenfold, build, 7), "times a full build", 10),
            Figure("generator: rebut --help", usage, "times python3 -c pass", 5),
        ]


def _checkout(root: Path, copies: int) -> Path:
    """Each copy of a spec is whole, under names of its own."""
    checkout = root / f"times-{copies}"
    shutil.copytree(SPECS, checkout / SPECS_IN_CHECKOUT)
    for spec in sorted((checkout / SPECS_IN_CHECKOUT / "protocols").iterdir()):
        text = spec.read_text(encoding="utf-8")
        for number in range(1, copies):
            renamed = re.sub(r"(?m)^(name|command|skill:\n  name): .*", rf"\g<0>-{number}", text)
            spec.with_stem(f"{spec.stem}-{number}").write_text(renamed, encoding="utf-8")
    return checkout


if __name__ == "__main__":
    print(*measure(), sep="\n")
