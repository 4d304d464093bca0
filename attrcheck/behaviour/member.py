"""One member on its way through the stages."""

import functools
from collections.abc import Sequence

from attrcheck.behaviour.inputs.guess import STATED
from attrcheck.behaviour.prepare import eligibility
from attrcheck.behaviour.prepare.context import Context
from attrcheck.behaviour.prepare.survey import INTEGER_OUT
from attrcheck.behaviour.reuse import files, records, sources
from attrcheck.behaviour.reuse.records import Record
from attrcheck.behaviour.run.hazards import Hazards
from attrcheck.behaviour.run.runner import Runner
from attrcheck.behaviour.search import mutations, overloads, sequences
from attrcheck.behaviour.search.calls import Overload
from attrcheck.behaviour.search.corpus import Candidate
from attrcheck.behaviour.search.editor import WRONG_TYPE
from attrcheck.behaviour.search.loop import Search
from attrcheck.behaviour.search.random_source import RandomSource
from attrcheck.behaviour.search.sequences import Openings, Partners, Sequences
from attrcheck.behaviour.verdict import describing, locking, reasons, replay
from attrcheck.behaviour.verdict.confirm import FATAL, MOST_REPEATS, Confirmation
from attrcheck.behaviour.verdict.log import VARIES, ResultLog, Unconfirmed, key_of
from attrcheck.model.finding import Description, Fact, Way
from attrcheck.model.observations import Observation, Replay
from attrcheck.model.twins import Shared
from attrcheck.patterns import matches
from attrcheck.rules import severity
from attrcheck.worker.execute.differences import cause_of
from attrcheck.worker.execute.messages import HUNG, RAISED, RETURNED, Footprint
from attrcheck.worker.scenarios.scenario import ASSIGN, READ

_MOST_EXAMPLES_READ = 6
_NOTICEABLY_LONGER = 6  # characters in a call's arguments


class Member:
    def __init__(self, context: Context, shared: Shared, stored: Replay) -> None:
        """`stored` is what the lock holds of it."""
        self.name = shared.name
        self.log = ResultLog(shared.name, is_one_module=context.twins.pair.left == context.twins.pair.right)
        self.confirmation = Confirmation(self.log, context.inputs)
        self.openings = Openings()
        self._context, self._shared, self._stored = context, shared, stored
        self._hazards = Hazards()
        self._search = Search(shared.name, [], context.inputs, context.is_between_frameworks)
        self._why_not = eligibility.why_untouched(shared, context.outline)
        self._parameters: list[str] = []  # that both twins take
        self._read_types: set[str] = set()  # of an attribute
        self.footprints: list[Footprint | None] = []  # of all its runs
        self._partners = ""
        self._finished: Observation | None = None
        self._described: list[Description] = []

    @property
    def is_probed(self) -> bool:
        return not self._why_not

    @property
    def takes_sequences(self) -> bool:
        only_dies = bool(self._hazards.deaths) and not self.log.agreed
        only_refuses = bool(self.log.refusals) and not self.log.works_on_the_twin
        return bool(self._search.overloads) and not only_dies and not only_refuses

    @property
    def has_scenarios_to_lock(self) -> bool:
        """A lock holds what still agrees of a member that differs, and what works of each member of a partial twin."""
        return bool(self.confirmation.ways or (self._is_partial and self.log.working))

    @property
    def _is_partial(self) -> bool:
        probe = self._context.twins.pair.runtime.probe
        return bool(probe and probe.unsupported)

    @property
    def has_something_to_lock(self) -> bool:
        return self.has_scenarios_to_lock or self._has_results_to_describe

    @property
    def _has_results_to_describe(self) -> bool:
        return "describe" in self._context.outline.hooks and bool(self.log.working)

    @property
    def why_never_reused(self) -> str:
        """Another run may come to something else, though nothing has changed."""
        has_hung = any(death.status == HUNG for death in self._hazards.deaths.values())
        if has_hung and not any(each.fact and each.fact.kind == HUNG for each in self._stored.differing):
            return "it has hung"
        # An array library's random numbers are seeded, and so vary in the same way in every run.
        if any(self.log.varying) and self._context.inputs.is_native:
            return ""
        return "it was flaky" if any(self.log.varying) or self.confirmation.pending else ""

    @property
    def has_new_ways(self) -> bool:
        return bool(self.log.unconfirmed)

    @property
    def may_give_a_wrong_answer(self) -> bool:
        return any(severity.of_way(seen[0].way) == severity.WRONG for seen in self.log.unconfirmed.values())

    @property
    def fails_on_the_right(self) -> bool:
        """Whether it works on the left twin, and never on the right."""
        return bool(self.log.returned_on_left and not self.log.returned_on_right)

    @property
    def may_have_met_leaked_state(self) -> bool:
        """Whether it showed a difference that did not repeat, or never returned at all."""
        is_suspect = bool(self.confirmation.pending) or not self.log.returned_on_either
        return self.is_probed and is_suspect and not self._hazards.deaths

    # The stages, in their order

    def run_own_calls(self, runner: Runner, turn: int) -> None:
        """A greater effort has more turns. Each depends only on those before it."""
        if turn == 0:
            self.confirmation.take_replay(replay.run(self._stored, self._context, runner, self._hazards))
            self._described = describing.of(runner, [each.scenario for each in self.confirmation.replayed.described])
            self._find_overloads(runner)
        self._search.random = RandomSource(self.name, turn)
        budget = self._context.inputs.budget
        self._search.wanted = budget.arguments.accepted * (turn + 1)
        chosen = self._explore(runner, mutations.of_one_call(budget), self._hazards)
        self._refuse_erased_results(runner, chosen)
        # Though the search was given up, the calls that it found safe are still compared.
        hazards = self._hazards.renewed() if self._hazards.exhausted else self._hazards
        # A member with few scenarios runs each several times, lest a twin that is random agree by chance.
        self._compare(runner, chosen, hazards, repeats=min(budget.fewest_runs // (len(chosen) + 1), MOST_REPEATS))
        # Results that agree only once settled, or that vary, can start no longer scenario.
        is_settled = any(matches(key, name) for key in self._context.outline.settled for name in self._shared.names)
        if not is_settled and not self.log.reasons[VARIES]:
            fair = (pair for pair in self.log.agreed if self._is_fair_start(pair[0]))
            self.openings = sequences.openings(fair, self._context.inputs)

    def run_sequences(self, runner: Runner, partners: Partners) -> None:
        self._partners = partners.digest(self.name)
        hazards = self._hazards.renewed(hangs=1)
        plan = mutations.of_several_calls(Sequences(self.openings, partners), self._context.twins.are_modules)
        self._compare(runner, self._explore(runner, plan, hazards), hazards)

    def shrink(self, runner: Runner) -> None:
        self.confirmation.take_unconfirmed(runner, self._best_examples)

    def confirm(self, runner: Runner) -> None:
        self.confirmation.confirm(runner)

    def confirm_in_haste(self, runner: Runner) -> None:
        self.confirmation.confirm_in_haste(runner, self._best_examples)

    def finish(self, runner: Runner, share: int | None) -> None:
        """Find the line of each way. With a `share` of a lock's agreeing scenarios, choose what the lock keeps too."""
        observation, confirmation = self.observation(), self.confirmation
        ways = self._located(runner, observation.ways)
        if share and self.has_scenarios_to_lock:
            is_main = (confirmation.ways.get(way.fact, way).scenario == way.scenario for way in ways)
            ways = [
                locking.with_answers(runner, self.log, confirmation, way) if main else way
                for way, main in zip(ways, is_main, strict=True)
            ]
            observation = observation._replace(
                agreeing=locking.agreeing(runner, self.log, confirmation, share, self._is_partial)
            )
        if share and self._has_results_to_describe and not self._described:
            observation = observation._replace(described=tuple(describing.chosen(runner, self.log)))
        self._finished = observation._replace(ways=tuple(ways))

    def record(self, is_supplied: bool) -> Record:
        """If the member `is_supplied` by `__getattr__`, it stays missing unless it ever works."""
        observation, starts = self._finished or self.observation(), self.openings.starts
        return Record(
            observation,
            is_missing=is_supplied and self.fails_on_the_right,
            movable=frozenset(way.fact for way in observation.ways if not self.confirmation.replayed.example_of(way)),
            stores_alike=all(start.stores_alike for start in starts),
            starts=records.pack(starts),
            partners=self._partners,
        )

    def observation(self) -> Observation:
        log, confirmation = self.log, self.confirmation
        if self._why_not and not confirmation.ways:
            return Observation(self.name, doubt=self._why_not)
        ways = [
            way._replace(conditions=self._conditions_of(way))
            for way in (*confirmation.ways.values(), *confirmation.other_causes)
            if self._counts(way)
        ]
        return Observation(
            member=self.name,
            ways=tuple(ways),
            doubt=reasons.for_no_verdict(log, self._context, bool(confirmation.pending), self._hazards.exhausted),
            returned=(log.returned_on_left, log.returned_on_either),
            described=tuple(self._described) if "describe" in self._context.outline.hooks else (),
            redescribed=tuple(describing.changes(confirmation.replayed.described, self._described)[:1])
            if confirmation.replayed.described
            else (),
            refusal=log.refusals[0] if log.refusals and not log.works_on_the_twin and not ways else "",
            has_refused=log.has_refused,
            lost=confirmation.replayed.lost,
            barred=confirmation.replayed.barred,
            coverage=log.coverage.total(confirmation.ways, self._untried()),
        )

    # The search

    def _find_overloads(self, runner: Runner) -> None:
        context, shared, editor = self._context, self._shared, self._search.editor
        listed = overloads.of_member(context.twins, shared, context.outline, lambda: runner.constants(shared))
        named = (each.name for form in shared.left.signatures for each in form.parameters)
        withheld = [name for name in named if context.outline.arguments.get(name) == []]
        self._parameters = list(dict.fromkeys([*(each.name for one in listed for each in one.parameters), *withheld]))

        self._refuse_unknown_operands(runner, listed)

        def unfilled(overload: Overload) -> list[str]:
            samples = context.inputs.samples
            return [
                each.name for each in overload.required if not any(editor.guesses(each, sample) for sample in samples)
            ]

        self._search.overloads = [overload for overload in listed if not unfilled(overload)]
        if not self._search.overloads:
            self._why_not = Fact("no-value", values=(unfilled(listed[0])[0],)) if listed else Fact("no-call")
        elif listed[0].action == READ and overloads.is_assigned(context.twins, shared):
            # What the attribute holds tells what to assign to it.
            reads = [editor.bare(listed[0], sample)[0].alone() for sample in context.inputs.samples]
            read = [
                each
                for each in runner.baselines(reads, self._hazards, wants_text=True)
                if each and each.status == RETURNED
            ]
            self._read_types = {each.result_type for each in read}
            examples = tuple(dict.fromkeys(each.literal for each in read if each.literal))[:_MOST_EXAMPLES_READ]
            assignment = overloads.assignment(shared, examples)
            self._search.overloads += [] if unfilled(assignment) else [assignment]

    def _refuse_unknown_operands(self, runner: Runner, listed: list[Overload]) -> None:
        """A pattern in OPERANDS may match members that lack its operands. A member's own name may not."""
        known = {"self", *self._parameters, *(name for overload in listed for name in overload.stated_names)}
        for name in self._context.outline.operands.get(self.name, ()):
            if listed and name not in known:
                listing = ", ".join(sorted(known - {"self"}))
                raise runner.processes.error(
                    f"`OPERANDS[{self.name!r}]` has {name!r}, and it takes {listing}", "OPERANDS"
                )

    def _explore(self, runner: Runner, plan: mutations.Plan, hazards: Hazards) -> list[Candidate]:
        run_left = functools.partial(runner.baselines, hazards=hazards)
        chosen = [each for mutation, share in plan for each in self._search.run(mutation, share, run_left)]
        if INTEGER_OUT not in self._context.survey.left_out:
            return chosen
        return [each for each in chosen if all(out.is_floating or out.is_plain for out in each.arrays_for("out"))]

    def _compare(self, runner: Runner, candidates: Sequence[Candidate], hazards: Hazards, repeats: int = 0) -> None:
        known = frozenset(map(key_of, self.confirmation.ways))
        # What the probe states has the first claim to be an example, and then what is plainest.
        candidates = sorted(
            candidates, key=lambda each: (not self._is_stated(each), len(each.conditions), len(each.call.arguments))
        )
        comparisons = runner.compare([each.scenario for each in candidates], hazards, known=known, repeats=repeats)
        for candidate, comparison in zip(candidates, comparisons, strict=True):
            if comparison:
                self.log.add(candidate, comparison)

    def _refuse_erased_results(self, runner: Runner, candidates: Sequence[Candidate]) -> None:
        baselines = [each.baseline for each in candidates if each.is_accepted and each.is_plain_call]
        if any(each.is_erased for each in baselines) and all(each.result_type == "None" for each in baselines):
            message = f"the function in SETTLE makes None of every result of {self.name}. Is a `return` missing?"
            raise runner.processes.error(message, "SETTLE")

    def _is_fair_start(self, candidate: Candidate) -> bool:
        """What is assigned without a check can be anything, so only a value of the usual type is a fair start."""
        is_usual = not self._read_types.isdisjoint([candidate.baseline.result_type, "None"])
        return candidate.call.overload.action != ASSIGN or is_usual

    def _is_stated(self, candidate: Candidate) -> bool:
        """Whether the probe's own CALLS or ARGUMENTS give all of it."""
        call, own = candidate.call, self._context.outline.own_keys
        if not candidate.is_plain_call or not call.guesses or (call.stated and own.isdisjoint(self._shared.names)):
            return False
        return all(guess.origin == STATED and parameter.name in own for parameter, guess in call.arguments)

    def _untried(self) -> list[str]:
        """Return the parameters for which the left twin has accepted no value."""
        calls = [candidate.call for candidate in self._search.accepted()]
        calls += (candidate.call for candidate in self.log.accepted)
        given = {
            name for call in calls for name in (*call.overload.stated_names, *(each.name for each, _ in call.arguments))
        }
        return [name for name in self._parameters if name not in given]

    # The verdict

    def _located(self, runner: Runner, ways: Sequence[Way]) -> list[Way]:
        """A call that kills a process or splits the ranks is not made again. Nor can a compiler be traced."""
        safe = [way for way in ways if way.rule not in FATAL and not any(side.ranks for side in way.sides)]
        scenarios = list(dict.fromkeys(way.scenario for way in safe if "mode" not in self._context.outline.hooks))
        places = {}
        for scenario, location in zip(scenarios, runner.locate(scenarios), strict=True):
            if location:
                source = sources.of(location.file) if location.is_a_function else None
                places[scenario] = (
                    files.portable(location.file),
                    source.line_of_def(location.line) if source else location.line,
                )
        return [
            way._replace(file=places[way.scenario][0], line=places[way.scenario][1]) if way.scenario in places else way
            for way in ways
        ]

    def _best_examples(self, fact: Fact) -> list[Way]:
        """Return the scenarios that have shown a way, from the best example to the worst."""
        seen = self.log.unconfirmed[fact]
        found = [each for each in seen if not self._is_noise(each) and not self._is_a_failed_write(each.way)]
        ways = [
            each.way._replace(is_stated=self._is_stated(each.candidate)) if each.candidate else each.way
            for each in found
        ]

        def priority(position: int) -> tuple[object, ...]:
            way, candidate = ways[position], found[position].candidate
            steps, arguments, _ = way.scenario.complexity
            wild_guesses = sum(guess.is_wild for guess in candidate.call.guesses) if candidate else 0
            length = sum(len(value.text) for step in way.scenario.steps for value in step.values)
            return not way.is_stated, steps, arguments, wild_guesses, length // _NOTICEABLY_LONGER, position

        return [ways[position] for position in sorted(range(len(ways)), key=priority)]

    def _is_noise(self, unconfirmed: Unconfirmed) -> bool:
        """Whether it comes of a guess of the wrong type, which twins need not refuse alike."""
        way, candidate = unconfirmed
        if not candidate or way.rule != "error":
            return False
        # With one message, though, they mean to.
        if len({seen.text.partition(": ")[2] for seen in way.sides}) == 1:
            return False
        editor = self._search.editor
        ill_typed = editor.ill_typed(candidate.call)
        is_about_a_type = not set(WRONG_TYPE).isdisjoint(way.fact.values)
        return bool(ill_typed) if is_about_a_type else any(map(editor.has_accepted, ill_typed))

    def _is_a_failed_write(self, way: Way) -> bool:
        """Whether the write after the call fails on the left twin, or as it does with no call before it."""
        if not way.scenario.ends_in_a_write:
            return False
        left, right = way.sides
        return left.status == RAISED or cause_of(right) in self._context.survey.write_errors

    def _counts(self, way: Way) -> bool:
        ways, varying = self.confirmation.ways.values(), self.log.varying
        # What varies on one twin here, and on the other elsewhere, varies by nature.
        if way.varies is not None and not varying[0].isdisjoint(varying[1]):
            return False
        if way.rule != "error" or way.fact in self.confirmation.shown_alone:
            return True
        # An error that one twin raises for good calls too needs no new finding for bad ones.
        raised = {(other.fact.side, other.fact.values[0]) for other in ways if other.rule == "raises"}
        return raised.isdisjoint(enumerate(way.fact.values))

    def _conditions_of(self, way: Way) -> tuple[str, ...]:
        """Return the conditions that every scenario which has shown it is under."""
        candidates = (each.candidate for each in self.log.unconfirmed.get(way.fact, ()) if each.candidate)
        found = {tuple(sorted(one.label for one in each.conditions)) for each in candidates}
        fewest = min(found, key=lambda labels: (len(labels), labels), default=())
        # A way that shows under many conditions has none for its cause.
        return fewest if all(set(fewest) <= set(labels) for labels in found) else ()
