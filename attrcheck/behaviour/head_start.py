"""After an edit, starts the probe's import early, while another process is still reading the twins' members."""

import contextlib
from collections.abc import Iterator, Sequence

from attrcheck.behaviour.reuse import changes, records
from attrcheck.behaviour.run.processes import Processes, scratch_folder
from attrcheck.errors import CheckError
from attrcheck.model.pair import Pair


@contextlib.contextmanager
def for_the_first_edited(pairs: Sequence[Pair], import_timeout: float) -> Iterator[Processes | None]:
    pair = next(filter(_is_worth_it, pairs), None)
    if not pair:
        yield None
        return
    with scratch_folder() as scratch, contextlib.closing(Processes(pair, scratch, import_timeout, True)) as processes:
        processes.launch()
        yield processes


def _is_worth_it(pair: Pair) -> bool:
    """The last run tells whether the probe will be needed, and whether two imports at once are safe."""
    try:
        memory = records.load(pair) if "behaviour" in pair.checks and pair.runtime.probe else None
    except CheckError:
        return False  # The pair's own check reports it.
    if not memory:
        return False
    bases = [record.basis for record in memory.records.values()]
    # If the import opened a file, a connection or a thread, the members shared a process, and each has a `doubt`.
    if all(basis.doubt for basis in bases):
        return False
    found = changes.since(memory)
    is_the_same_import = not found.affect(memory.start)
    return is_the_same_import and any(map(found.affect, [memory.preparation, *bases]))
