"""`rebut journal`: the same command line as the generated script."""

import click
import yaml

from rebut.shipped import SPECS
from rebut_referee.journal.command import main


class Unparsed(click.Command):
    """Hands over every argument as typed, so that the flags and exit codes are the script's."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.args = args
        return args


@click.command("journal", cls=Unparsed)
@click.pass_context
def command(ctx: click.Context) -> None:
    """Write and read an OpenSpec change's journal."""
    vocabulary = yaml.safe_load((SPECS / "journal.yaml").read_text(encoding="utf-8"))
    ctx.exit(main(vocabulary, "rebut journal", ctx.args))
