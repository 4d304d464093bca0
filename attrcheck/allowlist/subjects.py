"""The text of a subject: `member` or `member(parameter)`, after `Class.` in a package."""

import re
import unicodedata

from attrcheck.model.finding import Finding
from attrcheck.model.pair import Pair, Subject

_SUBJECT = re.compile(r"([\w*?]+(?:\.[\w*?]+)*)\s*(?:\(\s*(?:([\w*?]+)\s*)?\))?")
_MAX_LENGTH = 1000


def parse(text: str, with_class: bool = False) -> Subject:
    """Raises ValueError."""
    # Python stores identifiers in this form, however they were typed.
    name = unicodedata.normalize("NFKC", text.strip())
    # Combining marks are legal in identifiers, and are not `\w`.
    match = _SUBJECT.fullmatch(name if name.isascii() else "".join("_" if f"_{c}".isidentifier() else c for c in name))
    if not match or ("." in name and not with_class) or len(name) > _MAX_LENGTH:
        hint = " Several go in a list, one parameter each." if "," in name or name.count("(") != name.count(")") else ""
        holder = "Class." * with_class
        raise ValueError(
            f"{text[:80]!r} is not a subject: write `{holder}member` or `{holder}member(parameter)`.{hint}"
        )
    return Subject(name[slice(*match.span(1))], name[slice(*match.span(2))] if match[2] else None)


def covering(subject: Subject) -> Subject:
    """Return a subject that matches this one and can be parsed: characters outside identifiers become `?`."""
    member, parameter = ("".join(c if f"_{c}".isidentifier() else "?" for c in part or "") for part in subject)
    return Subject(member, parameter or None)


def of_finding(pair: Pair, finding: Finding) -> Subject:
    """Return the subject that names this finding in an allow-list, or to `allow`."""
    if finding.rule == "unpaired":
        return pair.qualified(finding.subject)
    return pair.qualified(covering(finding.subject))
