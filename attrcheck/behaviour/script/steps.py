"""A way's scenario as the lines of a script that note what differs, in one twin's own spelling."""

from attrcheck.behaviour.run import source
from attrcheck.behaviour.script import arrays
from attrcheck.behaviour.sweep import Evidence
from attrcheck.model.finding import Way
from attrcheck.model.pair import SIDES
from attrcheck.model.scenario import ASSIGN, INSTANCE, READ, RESULT, Step, substitute_given
from attrcheck.model.twins import Twins
from attrcheck.patterns import matches
from attrcheck.rules.signatures import protocols
from attrcheck.worker.execute.messages import DECLARED, ITEMS, SETTLE, SETTLE_EACH
from attrcheck.worker.execute.plain import MAX_ITEMS

_ARGUMENT = "argument"
_IS_SEVERAL = "isinstance(result, (list, tuple)) or hasattr(result, '__next__')"


def body(evidence: Evidence, way: Way, side: int, waits: bool, is_guarded: bool) -> list[str]:
    (twins, outline, *_), features, _ = evidence
    lines, uses = way.scenario.makes(), list(way.scenario.steps)
    subject = "" if way.part == DECLARED or way.rule == "gradient" else way.part
    if outline.library:
        lines = arrays.makes(
            way.scenario, outline.library, "tracks before wrapping" in features, "wrap" in outline.hooks
        )
    making = len(lines)
    if subject and subject not in (RESULT, *dict(way.scenario.instances)):
        lines.append(f"{_ARGUMENT} = {subject}")
        uses[-1], subject = source.with_values(uses[-1], {subject: _ARGUMENT}), _ARGUMENT
    if uses and uses[-1].action == ASSIGN and not subject:
        uses.append(uses[-1]._replace(action=READ, arguments=()))
    spelt = [_spelt(step, twins, side, waits) for step in uses]
    if "mode" in outline.hooks and (inner := [step for step in uses if step.name]):
        variables = [variable for variable, _ in way.scenario.instances]
        lines += source.function_lines("scenario", variables, inner, lambda step: _spelt(step, twins, side, waits))
        spelt[: len(inner)] = [f"decorate(scenario)({', '.join(variables)})"]
        uses[: len(inner)] = [inner[-1]._replace(on=INSTANCE)]
    for step, text, after in zip(uses, spelt, [*uses[1:], None], strict=False):
        name = "result" if not (after or subject) else RESULT if after and after.on == RESULT != step.on else ""
        lines.append(f"{name} = " * bool(name) + text)
    if uses and not subject:
        subject = "result"
        lines += _as_python_takes_it(uses[-1]) + [_entering(waits)] * ("enters" in features)
    if way.rule == "gradient":
        lines.append(f"result = {arrays.gradient(way, outline)}")
    outcome = _looked_at(evidence, way, subject or INSTANCE, waits)
    if way.rule in ("crash", "hang") and uses and outline.library and arrays.tracked(way.scenario):
        # It may be the backward pass that never came back.
        each, gradients = _looked_at(evidence, way, "each", waits), arrays.gradients(way.scenario, outline)
        outcome = f"({outcome}, [{each} for each in {gradients}])"
    lines.append(f"outcomes.append({outcome})")
    lines += [_reading(waits)] * (way.rule in ("crash", "hang") and bool(uses))
    if is_guarded:
        lines[making:] = ["with guard:", *(f"    {line}" for line in lines[making:])]
    places = {given: f"copy.deepcopy({place})" if "[" in place else place for given, place in outline.places.items()}
    return [substitute_given(line, places) for line in lines]


def module_name(twins: Twins, side: int) -> str:
    return "module" if twins.left.target == twins.right.target else f"{SIDES[side]}_module"


def _spelt(step: Step, twins: Twins, side: int, waits: bool) -> str:
    text = source.respelt(step, twins, side, module_name(twins, side)).spell()
    if not waits or step.action == ASSIGN or not step.name:
        return text
    needs_loop = twins.pair.async_side == SIDES[side] and not twins.shared[step.name].members[side].is_async
    return f"wait(wait(in_loop(lambda: {text})))" if needs_loop else f"wait({text})"


def _as_python_takes_it(step: Step) -> list[str]:
    if step.name in ("__contains__", "__exit__", "__aexit__"):
        return ["result = bool(result)"]
    if step.name in ("__eq__", "__ne__"):
        return [f"result = {step.name == '__ne__'} if result is NotImplemented else result"]
    is_operator = protocols.is_hook(step.name) and step.arguments and "item" not in step.name
    return ["if result is NotImplemented: raise TypeError('unsupported operand')"] if is_operator else []


def _entering(waits: bool) -> str:
    """The manager is kept, since one that is collected runs its end."""
    method = "getattr(result, '__aenter__', None) or result.__enter__"
    entered = f"wait(({method})())" if waits else "result.__enter__()"
    return f"if type(manager := result).__module__ == 'contextlib': result = {entered}"


def _reading(waits: bool) -> str:
    """It may be reading the result that never came back. Printing it reads no iterator, and no plain object."""
    read = f"list(itertools.islice(lazy, {MAX_ITEMS})) if hasattr(lazy, '__next__') else inspect.getmembers(lazy)"
    read = f"wait(drain(lazy)) if hasattr(lazy, '__aiter__') else {read}" if waits else read
    return f"if ' at 0x' in repr(lazy := outcomes[-1]): {read}"


def _looked_at(evidence: Evidence, way: Way, text: str, waits: bool) -> str:
    (twins, outline, *_), _, observation = evidence
    settle = "@" if "settle" not in outline.hooks else "wait(settle(@))" if waits else SETTLE
    # Only NumPy's arrays, with their scalars, often need the library's own settling.
    settle = f"as_plain({settle})" if outline.library and outline.library.name == "numpy" else settle
    each = f"[{settle.replace('@', 'each')} for each in @]"
    spelt = {SETTLE: settle, SETTLE_EACH: f"{each} if {_IS_SEVERAL} else {settle}"}
    spelt |= {ITEMS: "wait(drain(@))"} if waits else {}
    names, steps = twins.shared[observation.member].names, [spelt.get(step, step) for step in way.look[1:]]
    own = next((key for key in outline.settled if any(matches(key, name) for name in names)), None)
    if own and way.rule == "result" and not way.part:
        steps[0] = f"SETTLE[{own!r}]({spelt[SETTLE_EACH] if settle != '@' else '@'})"
    for step in steps or [settle]:
        text = step.replace("@", text, 1 if step.startswith("@[") else -1)
    return text
