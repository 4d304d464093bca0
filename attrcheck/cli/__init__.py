"""The command line: one module a command, each loaded only when it is run."""

import contextlib
import gc
import importlib
import io
import signal
import sys
from typing import Any, NoReturn

import click

from attrcheck import __version__
from attrcheck.errors import CheckError, did_you_mean

_COMMANDS = ("diff", "init", "allow", "prune", "sync", "snapshot", "explain")
_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _COMMANDS:
            command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
            return command
        if not ctx.resilient_parsing:
            ctx.fail(f"No such command {cmd_name!r}.{did_you_mean(cmd_name, _COMMANDS)}")
        return None

    def invoke(self, ctx: click.Context) -> Any:
        from attrcheck.cli import output

        try:
            return super().invoke(ctx)
        except (CheckError, OSError) as error:
            output.error(str(error))
            ctx.exit(2)
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="attrcheck", message="%(prog)s %(version)s")
def attrcheck() -> None:
    """Keep twin classes in sync: compare names, signatures and live behaviour against allow-lists.

    \b
    Examples:
      attrcheck diff pkg.Client pkg.AsyncClient --async-side right
      attrcheck init pkg.Tensor pkg.Value -o allowlists/tensor.yaml
      attrcheck diff
    """


def main() -> None:
    # A run is short and frees little, so looking for cycles is mostly wasted.
    gc.set_threshold(200_000, 50, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for name in ("SIGTERM", "SIGHUP"):
        with contextlib.suppress(AttributeError):
            signal.signal(getattr(signal, name), _leave)
    attrcheck(prog_name="attrcheck")


def _leave(number: int, frame: object) -> NoReturn:
    """Unwind, so that workers and scratch folders are cleared away."""
    sys.exit(128 + number)
