"""What a marketplace says of the plugin at its own root. Both documents have passed their schemas."""

from collections.abc import Iterator

from rebut.sources.diagnostics import Diagnostic, quoted
from rebut.sources.documents import Document


def disagreements(marketplace: Document, plugin: Document) -> Iterator[Diagnostic]:
    for index, entry in enumerate(marketplace.data["plugins"]):
        for key in ("name", "version"):
            if entry["source"] == "./" and key in entry and entry[key] != plugin.data.get(key, entry[key]):
                message = f"{plugin.label} gives the {key} as {quoted(plugin.data[key])}"
                yield Diagnostic(marketplace.place(("plugins", index, key)), message, "make them the same")
