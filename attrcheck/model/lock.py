"""A lock: how each allowed member differed when it was allowed."""

from typing import NamedTuple

from attrcheck.model.finding import Fact

# Besides the rules, a line can say one of these.
AGREES, UNCOMPARED, AWAITABLE, TWIN = "agrees", "uncompared", "awaitable", "twin"
NOT_AWAITABLE = "not-awaitable"  # a plain override of a member that is awaitable on a base
WRONG_ANSWER = "wrong answer"  # how a remark starts
COMPARED, TAKES = "compared", "takes"  # the checks that compared a member; the kinds of array that were tried
ANSWERS = "answers"  # a further scenario with a wrong answer
DESCRIBES = "describes"  # a scenario with what `describe` said of its result
ANY_FIELD = "*"
NO_FACT = Fact("")


class Line(NamedTuple):
    """One fact about one member."""

    cls: str  # in a package, the left twin's dotted name
    member: str
    parameter: str | None
    rule: str
    fact: Fact = NO_FACT  # under `uncompared`, its kind is the check
    scenario: str = ""  # as Python
    remark: str = ""  # for a wrong answer: the comment that tells a reviewer so
    answer: str = ""  # what the right twin gives in the scenario, if that is wrong and steady

    @classmethod
    def compared(cls, holder: str, member: str, check: str) -> "Line":
        return cls(holder, member, None, COMPARED, Fact(check))

    @property
    def about(self) -> tuple[str, str]:
        return self.cls, self.member

    @property
    def finding(self) -> tuple[str, str, str | None, str]:
        """What the lines of one finding have in common."""
        return self.cls, self.member, self.parameter, self.rule


class Lock(NamedTuple):
    checks: tuple[str, ...] = ()  # those that it has been written for in full
    lines: tuple[Line, ...] = ()
    listed: tuple[str, ...] = ()  # the checks that its allow-list asked for, with no option
