"""Lets `discovery/` search a package through a worker, and starts again without any module that kills the worker."""

from collections.abc import Callable
from typing import Any, TypeVar

from attrcheck.cache import imports
from attrcheck.discovery import paths, variants
from attrcheck.discovery.inventory import Inventory
from attrcheck.discovery.pairing import Pairing
from attrcheck.discovery.search import Ask, search
from attrcheck.surfaces.conversation import Conversation, Reply, WorkerLostError
from attrcheck.surfaces.requests import Request
from attrcheck.system.interpreter import Interpreter

Result = TypeVar("Result")


def survey(request: Request, purpose: str, timeout: float, watch: bool) -> tuple[Reply, imports.Batch | None]:
    """Find and describe a package's twins, as `unpack.package` reads them. Raises CheckError."""
    fatal: dict[str, WorkerLostError] = {}

    def work(conversation: Conversation, ask: Ask) -> tuple[Reply, imports.Batch | None]:
        exclusions = paths.Exclusions(request.exclude)
        classes, unimported = search(ask, [side for each in request.patterns for side in paths.sides(each)], exclusions)
        pairing = Pairing(classes, request.patterns, exclusions)
        unread = {each.module for each in unimported}
        pairs, unpaired = pairing.pairs(), pairing.unpaired(unread)
        paired = list(dict.fromkeys(path for pair in pairs for path in pair))
        reply = ask(
            {"do": "describe", "paths": paired, "unpaired": [each.name for each in unpaired], "purpose": purpose}
        )
        reply.update(pairs=pairs, unpaired=unpaired, unimported=unimported, unmatched=pairing.unmatched())
        inside = [f"{each.module}.{name}" for each in unimported for name in each.classes]
        reply["unread_classes"] = [*inside, *pairing.awaiting(unread)]
        reply["lone"] = [each._replace(ancestors=()) for each in pairing.outside_pairs()]
        reply["variants"] = variants.beside_other_twins(pairs)
        can_be_kept = watch and not any(loss.timed_out for loss in fatal.values())
        return reply, conversation.batch({request.key: reply}) if can_be_kept else None

    return _despite_fatal_modules(request.python, timeout, watch, fatal, work)


def classes_of(python: Interpreter, package: str, timeout: float) -> Inventory:
    """Import all of a package, and return its classes with their members' names. Raises CheckError."""
    # A module with no class statement may still make twins, if it speaks of them.
    patterns = [paths.compiled(f"{package}.**.{name}") for name in ("*", "*Async*")]

    def work(_: Conversation, ask: Ask) -> Inventory:
        return search(ask, patterns, paths.Exclusions(()), with_members=True)

    return _despite_fatal_modules(python, timeout, False, {}, work)


def _despite_fatal_modules(
    python: Interpreter,
    timeout: float,
    watch: bool,
    fatal: dict[str, WorkerLostError],
    work: Callable[[Conversation, Ask], Result],
) -> Result:
    def ask(request: dict[str, Any]) -> Reply:
        module = request.get("module", "")
        if loss := next((fatal[each] for each in fatal if f"{module}.".startswith(f"{each}.")), None):
            return {"failure": f"it {loss.how}"}
        try:
            return conversation.ask(request, f"importing {request.get('root', 'the package')}")
        except WorkerLostError as error:
            if module:
                fatal[module] = error
            raise

    while True:
        known = len(fatal)
        with Conversation(python, timeout, watch) as conversation:
            try:
                return work(conversation, ask)
            except WorkerLostError:
                if len(fatal) == known:
                    raise
