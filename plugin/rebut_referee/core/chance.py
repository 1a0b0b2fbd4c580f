"""Chance that replays: everything follows from the seed in the run's first event."""

from __future__ import annotations

from _blake2 import blake2s  # What hashlib exports, without the time that it takes to load OpenSSL.
from typing import Any


def token(*parts: object, size: int = 3) -> str:
    return blake2s(ascii(parts).encode("ascii"), digest_size=size).hexdigest()


def shuffled(items: list[Any], *seed: object) -> list[Any]:
    return [items[index] for index in sorted(range(len(items)), key=lambda index: token(*seed, index, size=8))]
