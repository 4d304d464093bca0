"""A program and a twin in, the lines that would break out: what `attrcheck run` does."""

import os
from collections.abc import Sequence

from attrcheck import checker
from attrcheck.allowlist import match
from attrcheck.allowlist.lock import enforce
from attrcheck.behaviour import stages
from attrcheck.behaviour.program import recording
from attrcheck.behaviour.program.replay import Replay
from attrcheck.errors import CheckError, did_you_mean
from attrcheck.formats import sentences
from attrcheck.model.pair import Pair, Probe, Runtime
from attrcheck.model.report import CallCounts, PairResult
from attrcheck.rules import program
from attrcheck.rules.catalogue import STALE
from attrcheck.rules.matching import match_up
from attrcheck.surfaces import load

_LEAST_TIMEOUT = 60  # A probe's own is meant for operands of a few elements.


def _twin(left: str, right: str, labels: tuple[str, str], probe: str, processes: int = 1) -> Pair:
    return Pair(left, right, labels=labels, runtime=Runtime(probe=Probe(f"attrcheck.probes.{probe}", processes)))


TWINS = {
    "dtensor": _twin("torch.Tensor", "torch.distributed.tensor.DTensor", ("local", "sharded"), "torch_dtensor", 2),
    "compile": _twin("torch.Tensor", "torch.Tensor", ("eager", "compiled"), "torch_compile"),
    "meta": _twin("torch.Tensor", "torch.Tensor", ("real", "meta"), "torch_meta"),
    "paddle-static": _twin("paddle.Tensor", "paddle.pir.Value", ("eager", "static"), "paddle_static"),
    "to-static": _twin("paddle.Tensor", "paddle.Tensor", ("eager", "to_static"), "paddle_to_static"),
}


def pair_for(twin: str, settings: checker.Settings) -> Pair:
    """Return one of TWINS, or an allow-list's pair. Raises CheckError."""
    if twin.lower() in TWINS:
        return TWINS[twin.lower()]
    if not os.path.isfile(twin):
        raise CheckError(
            f"--as takes {', '.join(TWINS)} or an allow-list, and not {twin!r}.{did_you_mean(twin, TWINS)}"
        )
    pair = checker.read_allowlist(twin, settings.use_cache)
    if pair.is_package or not pair.runtime.probe or _library(pair) not in recording.LIBRARIES:
        raise CheckError(
            f"{twin}:{pair.line}: `run` needs a list with a probe, whose left twin is PyTorch's or Paddle's"
        )
    return pair


def check(pair: Pair, command: Sequence[str], settings: checker.Settings) -> PairResult:
    """`command` is what `python` would get. Raises CheckError."""
    assert pair.runtime.probe
    probe = pair.runtime.probe._replace(timeout=max(pair.runtime.probe.timeout, _LEAST_TIMEOUT))
    pair = pair._replace(
        checks=("names", "behaviour"), members=(), listed_members=(), runtime=pair.runtime._replace(probe=probe, jobs=1)
    )
    with recording.recorded(command, _library(pair), pair.runtime) as recorded:
        [loaded] = load.load([pair], settings.timeout, settings.use_cache, settings.progress)
        if isinstance(loaded, CheckError):
            raise loaded
        assert isinstance(loaded, load.Surfaces)
        settings.progress("Starting the twins", 0, None)
        with stages.prepared(match_up(pair, loaded.left, loaded.right), settings.timeout) as (context, [runner]):
            if not context.outline.library or context.is_between_frameworks:
                raise CheckError(f"{pair.allowlist}:{pair.line}: `run` needs a probe of one framework's arrays")
            calls = Replay(recorded, context, runner, settings.progress).all_calls()
    if all(call.doubt for call in calls):
        why = sentences.predicate(calls[0].doubt, pair.labels) if calls[0].doubt else ""
        raise CheckError(f"none of the program's calls could be compared. The first is `{calls[0].member}`: {why}")
    verdict, used = program.check(context.twins, calls), {call.member for call in calls}
    result = PairResult(
        pair,
        findings=verdict.findings,
        uncompared=verdict.uncompared,
        twins=context.twins._replace(
            shared={name: each for name, each in context.twins.shared.items() if name in used}
        ),
        compared={"behaviour": len(verdict.probed)},
        probed={each.member: each for each in verdict.probed},
        calls=CallCounts(recorded.totals.made, len(calls), sum(not call.doubt for call in calls)),
    )
    versions = {**loaded.left.versions, **loaded.right.versions}
    [result] = match.apply(lambda direction: [result], pair.direction, versions, enforce.Index(None))
    # A program that does not use a member says nothing against its entry.
    findings = program.one_for_each_line(finding for finding in result.findings if finding.rule != STALE)
    return result._replace(findings=findings, stale=frozenset())


def _library(pair: Pair) -> str:
    return pair.left.replace(":", ".").partition(".")[0]
