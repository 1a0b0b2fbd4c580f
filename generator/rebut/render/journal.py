"""The openspec-journal skill, and the script by which it reaches the referee's journal."""

from rebut.layout import Files, Layout
from rebut.render.templating import render
from rebut_referee.journal.usage import field_meaning
from rebut_referee.journal.vocabulary import Vocabulary


def journal_files(vocabulary: Vocabulary, layout: Layout) -> Files:
    package_folder = "plugin" if layout is Layout.PLUGIN else layout.hooks_folder
    return {
        "skills/openspec-journal/SKILL.md": render("journal/SKILL.md.j2", **vocabulary, meaning=field_meaning),
        "skills/openspec-journal/scripts/openspec-journal.py": render(
            "journal/openspec-journal.py.j2", hooks_folder=layout.hooks_folder, package_folder=package_folder
        ),
    }
