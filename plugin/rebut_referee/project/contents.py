"""Tell text from binary data by what a file holds, whatever git takes it for."""

from __future__ import annotations

import codecs
import os
import re

_BINARY_ENDINGS = (
    ".png .jpg .jpeg .gif .webp .avif .ico .icns .bmp .tif .tiff .psd .pdf .mp3 .mp4 .mov .wav .ogg .webm .ttf .otf "
    ".woff .woff2 .eot .zip .gz .tgz .bz2 .xz .zst .7z .tar .jar .whl .class .pyc .wasm .so .dylib .dll .exe .o .a "
    ".bin .dat .db .sqlite .sqlite3 .parquet .docx .xlsx .pptx"
)
_NOISE = "[\x01-\x08\x0e-\x1a\x1c-\x1f\ufffd]"
_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_OPENING = 64


def text_of(data: bytes) -> str:
    """A stray byte is spelt out, so that a change to it still shows."""
    if data.startswith(_UTF_16):
        return data.decode("utf-16", "backslashreplace")
    return data.decode("utf-8", "backslashreplace")


def is_binary(path: str, data: bytes) -> bool:
    """One NUL in a comment must not take a source file out of the review."""
    if data.startswith(_UTF_16):
        return False
    if _has_binary_name(path):
        return b"\0" in data or "\ufffd" in data.decode("utf-8", "replace")
    return b"\0" in data and _is_noise(data)


def opens_as_text(path: str, data: bytes) -> bool:
    """As does a script with an archive at its end."""
    opening = data[:_OPENING]
    return not _has_binary_name(path) and b"\0" not in opening and not re.search(_NOISE, opening.decode("latin-1"))


def _has_binary_name(path: str) -> bool:
    return os.path.splitext(path)[1].lower() in _BINARY_ENDINGS.split()


def _is_noise(data: bytes) -> bool:
    text = data.replace(b"\0", b"").decode("utf-8", "replace")
    return 10 * len(re.sub(_NOISE, "", text)) <= 9 * len(text)
