"""Makes each recorded call on both twins, under each variant."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrcheck.behaviour.prepare import eligibility
from attrcheck.behaviour.prepare.context import Context
from attrcheck.behaviour.program import naming
from attrcheck.behaviour.program.recording import Recording
from attrcheck.behaviour.reuse.files import portable
from attrcheck.behaviour.run.replacement import Occasion
from attrcheck.behaviour.run.runner import Runner
from attrcheck.behaviour.verdict.log import way_of
from attrcheck.model.finding import Fact, Way
from attrcheck.model.observations import Replayed
from attrcheck.patterns import matches
from attrcheck.system.progress import Progress
from attrcheck.worker.execute.messages import AGREES, DECLINED, DIFFERS, FLAKY, LEFT, Comparison, Difference
from attrcheck.worker.record.calls import Call
from attrcheck.worker.scenarios.scenario import INSTANCE, Scenario
from attrcheck.worker.scenarios.values import Value

_FATAL = ("crash", "hang")  # The runner has already seen these twice.


class _Unconfirmed(NamedTuple):
    """A difference that has yet to be confirmed. It holds no operand, since those may be large."""

    position: int  # of the call in the recording
    variants: tuple[Value | None, Value | None]
    difference: Difference


class Replay:
    def __init__(self, recording: Recording, context: Context, runner: Runner, progress: Progress) -> None:
        self._recording, self._context, self._runner, self._progress = recording, context, runner, progress
        assert context.outline.library
        self._variants = list(_pairs_of(context.outline.library.variants))
        self._unconfirmed: list[_Unconfirmed] = []

    def all_calls(self) -> list[Replayed]:
        count, found = self._recording.totals.distinct, []
        for position in range(count):
            self._progress("Replaying", position, count)
            found.append(self._replayed(position))
        self._runner.processes.prepare_for(Occasion.NEXT_STAGE)
        for done, unconfirmed in enumerate(reversed(self._unconfirmed)):
            self._progress("Confirming", done, len(self._unconfirmed))
            replayed, way = found[unconfirmed.position], self._confirmed(unconfirmed)
            if way:
                found[unconfirmed.position] = replayed._replace(ways=(way, *replayed.ways), doubt=None)
            elif not replayed.ways:
                found[unconfirmed.position] = replayed._replace(doubt=Fact("does-not-repeat"))
        return found

    def _replayed(self, position: int) -> Replayed:
        call = self._recording.call(position)
        replayed = Replayed(call.member, portable(call.file) or None, call.line or None)
        is_a_member = not call.scenario or call.scenario.steps[0].on == INSTANCE
        if is_a_member and call.member in self._context.every.only_left:
            return replayed._replace(is_missing=True)
        if doubt := self._why_not_replayed(call):
            return replayed._replace(doubt=doubt)
        # A call with one operand is the same under several pairs of variants.
        scenarios = {self._scenario(call, variants): variants for variants in self._variants}
        comparisons = []
        for scenario, variants in scenarios.items():
            [comparison] = self._runner.compare([scenario], is_thorough=True)
            assert comparison
            comparisons.append(comparison)
            # The program itself got through the call, so one that now fails on the left twin was not replayed truly.
            if comparison.returned[LEFT]:
                self._note(position, variants, comparison)
        return replayed._replace(doubt=_doubt(comparisons))

    def _why_not_replayed(self, call: Call) -> Fact | None:
        if not call.scenario:
            return Fact(call.why_not_kept[0], values=call.why_not_kept[1:])
        if call.scenario.steps[0].on == INSTANCE and (shared := self._context.every.shared.get(call.member)):
            return eligibility.why_untouched(shared, self._context.outline)
        return Fact("skipped") if any(matches(each, call.member) for each in self._context.outline.skip) else None

    def _scenario(self, call: Call, variants: tuple[Value | None, Value | None]) -> Scenario:
        assert call.scenario
        arrays = (
            array.replace(
                variant=variants[min(position, 1)],
                gradient=self._recording.totals.takes_gradients and array.gradient,
                is_plain=array.dtype in self._context.survey.left_out,
            )
            for position, array in enumerate(call.scenario.arrays)
        )
        return call.scenario._replace(samples=tuple(arrays))

    def _note(self, position: int, variants: tuple[Value | None, Value | None], comparison: Comparison) -> None:
        known = {each.difference.key for each in self._unconfirmed if each.position == position}
        for difference in comparison.differences:
            if difference.key not in known:
                self._unconfirmed.append(_Unconfirmed(position, variants, difference))

    def _confirmed(self, unconfirmed: _Unconfirmed) -> Way | None:
        """Make the call again in a new process, lest an earlier one have caused the difference."""
        call, difference = self._recording.call(unconfirmed.position), unconfirmed.difference
        scenario = self._scenario(call, unconfirmed.variants)
        if difference.rule not in _FATAL:
            [comparison] = self._runner.compare([scenario], repeats=1)
            if not comparison or all(each.key != difference.key for each in comparison.differences):
                return None
        return naming.in_the_programs_terms(way_of(scenario, difference, is_steady=True), call.labels)


def _pairs_of(variants: Sequence[Value]) -> Iterator[tuple[Value | None, Value | None]]:
    """Yield one for the first operand and one for the others: all alike, and then each beside the probe's last.

    Every pair would cost the square. A model's weights are often placed in one way, and its inputs in another.
    """
    if not variants:
        yield None, None
    yield from ((variant, variant) for variant in variants)
    for variant in variants[:-1]:
        yield from ((variant, variants[-1]), (variants[-1], variant))


def _doubt(comparisons: list[Comparison]) -> Fact | None:
    """Say why the call has a verdict under no variant, if it has none."""
    if any(each.status in (AGREES, DIFFERS) and each.returned[LEFT] for each in comparisons):
        return None
    if any(each.status == FLAKY for each in comparisons):
        return Fact("varies")
    for reason in (each.reason for each in comparisons if each.reason):
        return Fact("call-declined" if reason.kind == DECLINED else reason.kind, values=(reason.detail,))
    return Fact("left-fails" if any(each.status in (AGREES, DIFFERS) for each in comparisons) else "operands-refused")
