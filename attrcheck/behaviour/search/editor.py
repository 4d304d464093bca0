"""Makes calls, and changes them in one thing at a time. It learns which kinds of guess the left twin accepts."""

from collections import Counter

from attrcheck.behaviour.inputs.guess import SENSELESS, STATED, TYPED, UNTYPED, Guess
from attrcheck.behaviour.inputs.guesser import Guesser, Guesses
from attrcheck.behaviour.search.calls import Argument, Call, Overload, Parameter, Passing, StatedArgument
from attrcheck.behaviour.search.random_source import RandomSource
from attrcheck.worker.execute.messages import RETURNED, Baseline
from attrcheck.worker.scenarios.values import Array, Sample

WRONG_TYPE = ("TypeError", "AttributeError")
_MOST_WRONG_TYPES = 3  # after which a kind of guess that was never accepted is given up


class Editor:
    """Serves one member. Its methods return None where no such call can be made."""

    def __init__(self, guesser: Guesser) -> None:
        self._guesser = guesser
        self._guesses: dict[tuple[Parameter, Sample], Guesses] = {}
        # Both are by the parameter's name and the kind of guess.
        self._accepted: Counter[tuple[str, str]] = Counter()
        self._wrong_types: Counter[tuple[str, str]] = Counter()

    def guesses(self, parameter: Parameter, sample: Sample) -> Guesses:
        if (parameter, sample) not in self._guesses:
            self._guesses[parameter, sample] = self._guesser.guesses(parameter.wanted, sample)
        return self._guesses[parameter, sample]

    # What the left twin has shown

    def learn(self, call: Call, baseline: Baseline) -> None:
        kinds = [(parameter.name, guess.kind) for parameter, guess in call.arguments]
        if baseline.status == RETURNED:
            self._accepted.update(kinds)
        elif baseline.error in WRONG_TYPE:
            untried = [kind for kind in kinds if not self._accepted[kind]]
            # With several new kinds in one call, it is not known which was wrong.
            self._wrong_types.update(untried if len(untried) == 1 else ())

    def has_accepted(self, parameter: Parameter, kind: str | None = None) -> bool:
        """Whether the left twin has accepted this kind of guess for the parameter or, with no kind, any."""
        if kind:
            return self._accepted[parameter.name, kind] > 0
        return any(name == parameter.name for name, _ in self._accepted)

    def is_given_up(self, parameter: Parameter, kind: str) -> bool:
        if self.has_accepted(parameter, SENSELESS.kind):
            return True
        return not self.has_accepted(parameter, kind) and self._wrong_types[parameter.name, kind] >= _MOST_WRONG_TYPES

    def ill_typed(self, call: Call) -> list[Parameter]:
        """Return the parameters that have an untyped guess of a kind which the left twin never accepted for them."""
        untyped = (argument for argument in call.arguments if argument.guess.origin == UNTYPED)
        return [
            parameter
            for parameter, guess in untyped
            if not any(
                self.has_accepted(parameter, kind) for kind in (guess.kind, guess.kind.removeprefix("negative "))
            )
        ]

    def is_senseless(self, call: Call) -> bool:
        """Whether it has a guess for a parameter that the left twin ignores, or a list where one array is meant."""
        for parameter, guess in call.arguments:
            is_a_list = (
                guess.has_instances
                and guess.origin != STATED
                and guess.kind.startswith(("list of twin", "tuple of twin"))
            )
            if (
                is_a_list
                and isinstance(call.sample, Array)
                and self.has_accepted(parameter, "twin")
                and not parameter.wanted.asks_for_several_arrays
            ):
                return True
        return any(
            guess is SENSELESS or (guess.origin == UNTYPED and self.has_accepted(parameter, SENSELESS.kind))
            for parameter, guess in call.arguments
        )

    # New calls

    def bare(self, overload: Overload, sample: Sample) -> list[Call]:
        """Return the call with only its stated arguments: once, or once for each choice of further instances."""
        if not overload.stated:
            return [Call(overload, sample)]
        stated = [*((None, value) for value in overload.stated.arguments), *overload.stated.keywords]
        choices = [(keyword, self._guesser.from_table(value, sample)) for keyword, value in stated]
        calls = []
        for row in range(max((len(guesses) for _, guesses in choices), default=1)):
            arguments = tuple(StatedArgument(keyword, guesses[row % len(guesses)]) for keyword, guesses in choices)
            calls.append(Call(overload, sample, stated=arguments))
        return calls

    def stated(self, parameter: Parameter, sample: Sample) -> list[Guess]:
        return self._guesser.stated(parameter.wanted, sample)

    def likeliest(self, overload: Overload, sample: Sample) -> Call | None:
        """Return the call with the first guess for each required parameter."""
        chosen = {}
        for parameter in overload.required:
            if not (guesses := self.guesses(parameter, sample)):
                return None
            chosen[parameter] = next(iter(guesses.values()))[0]
        return self.with_arguments(self.bare(overload, sample)[0], chosen)

    def drawn(self, overload: Overload, sample: Sample, random: RandomSource) -> Call | None:
        """Return a call with a guess drawn for each required parameter. Neighbours often want the same kind."""
        chosen: dict[Parameter, Guess] = {}
        kind = None
        for parameter in overload.required:
            if not (guess := self.draw(parameter, sample, random, kind if random.happens(0.4) else None)):
                return None
            chosen[parameter], kind = guess, guess.kind
        return self.with_arguments(random.pick(self.bare(overload, sample)), chosen)

    def draw(self, parameter: Parameter, sample: Sample, random: RandomSource, kind: str | None = None) -> Guess | None:
        guesses = self.guesses(parameter, sample)
        if kind not in guesses and not (kind := self.draw_kind(parameter, sample, random)):
            return None
        return random.pick_early(guesses[kind])

    def draw_kind(self, parameter: Parameter, sample: Sample, random: RandomSource) -> str | None:
        """A kind deserves more tries if it was accepted, if something speaks for it, and if it has many guesses."""
        guesses = self.guesses(parameter, sample)
        kinds = [kind for kind in guesses if kind != SENSELESS.kind and not self.is_given_up(parameter, kind)]

        def weight(kind: str) -> float:
            first = guesses[kind][0]
            is_plausible = first.origin == STATED or not first.is_wild
            return float(
                len(guesses[kind]) ** 0.5
                * (3 if is_plausible else 1)
                * (4 if self.has_accepted(parameter, kind) else 1)
            )

        return random.weighted(kinds, map(weight, kinds)) if kinds else None

    # Changed calls

    def changed(self, call: Call, parameter: Parameter, guess: Guess) -> Call | None:
        return self.with_arguments(call, {**dict(call.arguments), parameter: guess})

    def passed(self, call: Call, passing: Passing) -> Call | None:
        return self.with_arguments(call._replace(passing=passing), dict(call.arguments))

    def moved(self, call: Call, sample: Sample) -> Call | None:
        """Return the call on another sample, with the guesses that play the same part there."""
        if sample == call.sample:
            return call
        chosen = {}
        for parameter, guess in call.arguments:
            before = self.guesses(parameter, call.sample).get(guess.kind, [])
            after = self.guesses(parameter, sample).get(guess.kind, [guess])
            chosen[parameter] = after[before.index(guess) % len(after)] if guess in before else guess
        return self.with_arguments(self.bare(call.overload, sample)[0]._replace(passing=call.passing), chosen)

    def with_arguments(self, call: Call, chosen: dict[Parameter, Guess]) -> Call | None:
        """Put the guesses in order, add each one's companion, and fill any gap among those that go by position."""
        parameters = call.overload.parameters
        call = call._replace(arguments=tuple(Argument(each, chosen[each]) for each in parameters if each in chosen))
        last, companions = call.last_position(), {parameter.companion for parameter in chosen}
        before = [each for each in parameters if each.position is not None and each.position < last]
        if len(before) < last:
            return None
        gaps = {each: _default(each) or self._first_guess(each, call.sample) for each in before if each not in chosen}
        gaps |= {
            each: self._first_guess(each, call.sample)
            for each in parameters
            if each.name in companions and each not in chosen
        }
        filled = {parameter: guess for parameter, guess in gaps.items() if guess}
        if len(filled) < len(gaps):
            return None
        if filled:
            return self.with_arguments(call, chosen | filled)
        # A function that is given no array would else be called once for each sample, to no purpose.
        is_given_no_array = isinstance(call.sample, Array) and not any(guess.has_instances for guess in call.guesses)
        return (
            call._replace(sample=self._guesser.first_sample)
            if call.overload.is_of_a_module and is_given_no_array
            else call
        )

    def _first_guess(self, parameter: Parameter, sample: Sample) -> Guess | None:
        """Prefer a kind that has been accepted."""
        guesses = self.guesses(parameter, sample)
        kinds = sorted(guesses, key=lambda kind: not self.has_accepted(parameter, kind))
        return guesses[kinds[0]][0] if kinds else None


def _default(parameter: Parameter) -> Guess | None:
    """Return the parameter's default, to fill its place with, if that is a literal."""
    default = parameter.wanted.default
    return Guess((default,), "default", TYPED) if default and default.data is not ... else None
