"""A diff that came on standard input, as a target."""

from __future__ import annotations

import os

from rebut_referee.core.patches import places_of
from rebut_referee.core.target import UNNAMED, Target, TargetFile, indexed_patches, new_target
from rebut_referee.project import withheld
from rebut_referee.project.sides import sides_of, without_colour
from rebut_referee.project.skipping import nothing_to_read
from rebut_referee.text import lines_with_ends


def freeze_piped(project: str, text: str) -> Target | None:
    """None if the text is no diff. It may not be of this checkout, so its files are only there to be quoted."""
    pieces = [(piece, sides_of(piece, 0)) for piece in _by_file(without_colour(text))]
    if not any(sides for _, sides in pieces):
        return None
    absolute = [os.path.join(project, file["path"]) for _, sides in pieces for file in sides]
    denied = withheld.denied_among(
        [path for path in map(os.path.normpath, absolute) if path.isprintable()],
        withheld.denial_patterns(project, None),
    )
    target = new_target("diff", "the diff on standard input")
    kept = []
    for piece, sides in pieces:
        if why := _why_withheld(project, sides, denied):
            target["left_out"].append(
                {"path": sides[0]["path"], "why": why, "unreviewed": sides[0]["text"] is not None}
            )
        else:
            kept.append((sides[-1]["path"], sides[0]["path"], piece) if sides else (UNNAMED, UNNAMED, piece))
    target["text"], target["patches"] = "".join(piece for _, _, piece in kept), indexed_patches(kept)
    target["files"] = sides_of(target["text"])
    if not target["files"]:
        raise nothing_to_read(target["label"], target["left_out"])
    for file in target["files"]:
        file["context"] = True
    return target


def _why_withheld(project: str, sides: list[TargetFile], denied: set[str]) -> str:
    for file in sides:
        if os.path.normpath(os.path.join(project, file["path"])) in denied:
            return withheld.DENIED
        texts = [(text or "").encode("utf-8", "replace") for text in (file["text"], file["old"])]
        if withheld.has_secret_name(file["path"]) or any(
            withheld.opens_as_secret(file["path"], each) for each in texts
        ):
            return withheld.SECRET
    return ""


def _by_file(text: str) -> list[str]:
    lines = lines_with_ends(text)
    places = places_of([line.removesuffix("\n") for line in lines])
    starts, in_header = [0], False
    for number, line in enumerate(lines):
        if any(places[number]):
            in_header = False
        elif line.startswith("diff ") or (line.startswith("--- ") and not in_header):
            starts.append(number)
            in_header = True
    return ["".join(lines[first:end]) for first, end in zip(starts, [*starts[1:], len(lines)]) if first < end]
