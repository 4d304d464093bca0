"""The commands, each loaded only when it is run."""

import importlib
from typing import Any

import click

from attrcheck import __version__
from attrcheck.cli import output
from attrcheck.errors import did_you_mean

_COMMANDS = ("diff", "run", "init", "allow", "prune", "lock", "repro", "sync", "snapshot", "explain")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _COMMANDS:
            command: click.Command = importlib.import_module(f"{__package__}.{cmd_name}").command
            return command
        if not ctx.resilient_parsing:
            ctx.fail(f"No such command {cmd_name!r}.{did_you_mean(cmd_name, _COMMANDS)}")
        return None

    def invoke(self, ctx: click.Context) -> Any:
        # Inside click, which would otherwise turn a broken pipe into the exit code for findings.
        with output.expected_failures():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="attrcheck", message="%(prog)s %(version)s")
def attrcheck() -> None:
    """Keep twin classes in sync: compare names, signatures and live behaviour against allow-lists.

    \b
    Examples:
      attrcheck init pkg -o allowlists/pkg.yaml
      attrcheck diff pkg.Client pkg.AsyncClient --async-side right
      attrcheck init pkg.Tensor pkg.Value -o allowlists/tensor.yaml
      attrcheck diff
    """
