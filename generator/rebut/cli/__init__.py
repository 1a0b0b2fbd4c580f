"""The `rebut` command. Each subcommand is the `command` of the module with its name, imported on use."""

import atexit
import gc
import importlib
import sys
from typing import TYPE_CHECKING, NoReturn

import click

from rebut.reports.logs import inert
from rebut_referee import __version__
from rebut_referee.errors import RefusalError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

# The summaries stand here so that `rebut --help` imports none of the commands.
COMMANDS = {
    "install": "Render the protocols into .claude/.",
    "uninstall": "Take them out again.",
    "doctor": "Say what is wrong with an install, and the fix.",
    "run": "Run a review with no lead, from a terminal or CI.",
    "runs": "List this project's runs.",
    "show": "Show a run's result, or one finding.",
    "apply": "Apply the edits that a run kept as a diff.",
    "undo": "Take a run's edits back.",
    "fix": "Mend a review's open findings and re-check them. With --check, prove each with a test.",
    "recheck": "Rule on each open finding against the target as it is now, and review what changed.",
    "dispute": "Have a fresh seat weigh your objection to a finding.",
    "dismiss": "Settle a finding yourself, until its quoted text changes.",
    "comment": "Post a run's result on a pull request.",
    "new": "Start a protocol of your own.",
    "explain": "Show a protocol's flow, briefs and cost.",
    "validate": "Check specs, a bundle or a settings file.",
    "build": "Regenerate this repository's bundle.",
    "journal": "Write and read an OpenSpec change's journal.",
}
FOLLOW_UPS = {"fix": "[ID...] [--check CMD]", "recheck": "", "dispute": "ID --why WHY"}
"""The commands that start a follow-up, each with its arguments."""
WRONG_USE = 2
BUG = 70  # EX_SOFTWARE. Python's own 1 would read as "the review found something".
INTERRUPTED = 130


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in FOLLOW_UPS or _is_own_follow_up(cmd_name):
            from rebut.cli.following import command_for

            summary = COMMANDS.get(cmd_name, "Run a follow-up of this project's own.")
            return command_for(cmd_name, summary, FOLLOW_UPS.get(cmd_name, "ARGS..."))
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"rebut.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] in COMMANDS or args[0].startswith("-") or ctx.resilient_parsing or _is_own_follow_up(args[0]):
            return super().resolve_command(ctx, args)
        from rebut.sources.diagnostics import closest, printable, quoted

        meant = closest(args[0], COMMANDS)
        hint = f'did you mean "{meant}"?' if meant else "`rebut --help` lists them; a review is `rebut run PROTOCOL`"
        raise RefusalError(f"there is no command {printable(quoted(args[0]))}", hint)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem]":
        from click.shell_completion import CompletionItem

        names = [CompletionItem(name, help=about) for name, about in COMMANDS.items() if name.startswith(incomplete)]
        return names + click.Command.shell_complete(self, ctx, incomplete)

    def invoke(self, ctx: click.Context) -> object:
        # A command mostly makes objects that live until it exits, so looking for garbage is wasted, above all then.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
        try:
            return super().invoke(ctx)
        except RefusalError as refusal:
            from rebut.sources.diagnostics import SourceError

            _leave(WRONG_USE, str(refusal) if isinstance(refusal, SourceError) else f"error: {refusal}")
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except OSError as error:
            from rebut.sources.diagnostics import printable

            where = f"{error.filename}: " if error.filename else ""
            _leave(WRONG_USE, printable(f"error: {where}{error.strerror or error}"))
        except (KeyboardInterrupt, click.Abort):
            _leave(INTERRUPTED, "interrupted")
        except Exception:
            import traceback

            _leave(BUG, f"{traceback.format_exc()}error: this is a bug in rebut {__version__}; please report it")


def _is_own_follow_up(name: str) -> bool:
    if name in COMMANDS:
        return False
    from rebut.projects import own_follow_ups

    return name in own_follow_ups()


def _leave(status: int, message: str) -> NoReturn:
    click.echo(inert(message), err=True)
    sys.exit(status)


@click.group("rebut", cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="rebut")
def main() -> None:
    """Adversarial review protocols for Claude Code, run by a referee."""
