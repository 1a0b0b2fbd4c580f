"""`rebut NAME`, for each follow-up. It is `rebut run` with the last run for its target."""

import click

from rebut.cli import run
from rebut_referee.core.protocol import follow_up_command

_HELP = """{summary}

It follows the latest run, or the one that `--run RUN` names, and exits as `rebut run` does.
"""
_NOT_TAKEN = ("words", "resume", "earlier")


def command_for(name: str, summary: str, arguments: str) -> click.Command:
    @click.pass_context
    def start(context: click.Context, /, words: tuple[str, ...], **options: object) -> None:
        context.invoke(run.command, words=(follow_up_command(name), *words), **options)

    words = click.Argument(["words"], metavar=f"{arguments} [--run RUN]".strip(), nargs=-1, type=click.UNPROCESSED)
    options = [each for each in run.command.params if each.name not in _NOT_TAKEN]
    return click.Command(
        name,
        context_settings=run.command.context_settings,
        callback=start,
        params=[words, *options],
        help=_HELP.format(summary=summary),
    )
