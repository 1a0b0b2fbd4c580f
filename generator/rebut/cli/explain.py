from pathlib import Path

import click

from rebut.authoring.completion import protocols
from rebut.authoring.explanation import Explanation
from rebut.authoring.rehearsal import Brief, briefs_of, opening_for
from rebut.compiler.library import load_library
from rebut.compiler.protocol import Protocol
from rebut.projects import current_project
from rebut.sources.diagnostics import printable, suggest
from rebut_referee import text
from rebut_referee.errors import RefusalError
from rebut_referee.project.targets import Where


@click.command("explain", context_settings={"ignore_unknown_options": True})
@click.argument("name", metavar="PROTOCOL", shell_complete=protocols)
@click.argument("words", metavar="[ARGS]...", nargs=-1, type=click.Path(readable=False))
@click.option("--brief", "step", metavar="STEP", help="Print the text that this step's seats would get.")
def command(name: str, words: tuple[str, ...], step: str | None) -> None:
    """Show a protocol's flow, who sees what, and its cost.

    ARGS are what you would type after its slash command; without them the target is a sample. Earlier steps' reports
    are always samples, marked <sample ...>. Nothing is written, and no model is called.
    """
    project = current_project()
    library = load_library(Path(project))
    protocol = library.protocol_named(name)
    opening = opening_for(library, protocol.compiled, words, Where(project, str(Path.cwd())))
    briefs = briefs_of(opening)
    if step is None:
        click.echo(str(Explanation(protocol, library, opening, briefs)))
        return
    chosen = _chosen(protocol, briefs, step)
    if chosen[0].forced:
        click.echo(f'note: no sample run met the conditions of "{step}", so they were set aside', err=True)
    click.echo(text.printable("\n\n".join(brief.text for brief in chosen)))


def _chosen(protocol: Protocol, briefs: dict[str, list[Brief]], step: str) -> list[Brief]:
    asking = [each.id for outer in protocol.steps for each in (outer, *outer.inner) if "returns" in each.compiled]
    if step not in asking:
        raise RefusalError(f'"{protocol.name}" has no step "{printable(step)}" with a brief', suggest(step, asking))
    if step not in briefs:
        raise RefusalError(f'no sample run reached step "{step}"', 'the list in its "for" was empty, or over its "max"')
    return briefs[step]
