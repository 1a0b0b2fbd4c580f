import pytest

from rebut_referee.formats.kinds import is_prose

SENTENCES = "Cache plan\n\n1. We keep entries in memory, for 5 minutes.\n- Nobody's on call (yet).\n"


@pytest.mark.parametrize("path", ["plan.MD", "a.b/plan.mdx", "notes.txt", "docs/PLAN"])
def test_sentences_are_prose(path):
    assert is_prose(path, SENTENCES)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("Dockerfile", "FROM python\nRUN echo We are done.\n"),
        ("requirements.txt", "# What the service needs.\nflask\nrequests\n"),
        ("CMakeLists.txt", 'project(a)\nadd_library(a a.c)\nmessage("It is built. Go")\n'),
        ("bin/deploy", "#!/bin/sh\necho We are done.\n"),
        ("CODEOWNERS", "* @team\n"),
        ("plan.rst", SENTENCES),
        ("plan.yaml", SENTENCES),
    ],
)
def test_what_a_program_reads_is_not(path, text):
    assert not is_prose(path, text)
