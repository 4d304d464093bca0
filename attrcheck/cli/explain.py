import textwrap

import click

from attrcheck.allowlist.fields import keyword
from attrcheck.cli import output
from attrcheck.errors import CheckError, did_you_mean
from attrcheck.rules.catalogue import RULES, STALE, heading


@click.command("explain", short_help="Say what a rule means, or list the rules.")
@click.argument(
    "rule", required=False, shell_complete=lambda _, __, typed: [each for each in RULES if each.startswith(typed)]
)
def command(rule: str | None) -> None:
    """Say what RULE means and what to do about it. With no RULE, list them all.

    \b
    Example:
      attrcheck explain parameter-kind
    """
    if rule is None:
        for name, each in RULES.items():
            output.say(f"{name:<22}{each.check:<12}{heading(name, ('left', 'right'))}")
        return
    name = keyword(rule)
    if name not in RULES:
        raise CheckError(f"unknown rule {rule!r}.{did_you_mean(name, RULES) or ' `attrcheck explain` lists them.'}")
    entry = RULES[name]
    allow = "" if name == STALE else f" If the difference is meant, list it in the allow-list under `{name}`."
    paragraphs = [
        textwrap.fill(entry.meaning, 100),
        textwrap.indent(entry.example, "    "),
        textwrap.fill(entry.remedy + allow, 100),
    ]
    output.write("\n\n".join([f"{name} (check: {entry.check})", *paragraphs]) + "\n")
