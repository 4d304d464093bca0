"""Run PyTorch's own samples, OpInfo's, forward on an unbroken port and on a broken one.

`python -m planting.opinfo FOLDER` imports `unbroken.port` and `broken.port` from the folder. It prints a JSON object
that gives, for each function whose break shows, the first sample that shows it. It does not stop at that sample, since
neither a test suite nor attrcheck stops at the first difference.
"""

import ctypes
import importlib
import json
import multiprocessing
import resource
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import torch
from torch.testing._internal.common_methods_invocations import op_db

# A sample that takes this much processor time hangs. The largest honest ones have a million elements.
_SAMPLE_SECONDS = 10
# A break may allocate without end, and must not take the machine with it.
_MEMORY_BYTES = 6 * 2**30
_NOTE_BYTES = 2000


class Sample(NamedTuple):
    label: str  # as "float32 reference input 12"
    inputs: Any  # PyTorch's SampleInput


class Outcome(NamedTuple):
    result: Any
    raised: type[Exception] | None


class Note:
    """A text that a forked process writes, and that its parent can read even after a crash."""

    def __init__(self) -> None:
        self._memory = multiprocessing.RawArray(ctypes.c_char, _NOTE_BYTES)

    def write(self, text: str) -> None:
        self._memory.value = text.encode(errors="replace")[: _NOTE_BYTES - 1]

    def read(self) -> str:
        return self._memory.value.decode(errors="replace")


def steady_names() -> set[str]:
    """Return the names of the operators that have an OpInfo, and are neither random nor uninitialised."""
    unsteady = set()
    for operation in op_db:
        code = getattr(operation.op, "__code__", None)
        is_random = code is not None and "wrapper_set_seed" in code.co_names
        if is_random or operation.has_nondeterministic_output:
            unsteady.add(operation.name)
    return {operation.name for operation in op_db} - unsteady


def samples(name: str) -> Iterator[Sample]:
    for operation in op_db:
        if operation.name != name:
            continue
        variant = f" of {operation.variant_test_name}" if operation.variant_test_name else ""
        for dtype in sorted(operation.supported_dtypes("cpu"), key=str):
            for number, inputs in enumerate(operation.reference_inputs("cpu", dtype)):
                yield Sample(f"{str(dtype).removeprefix('torch.')} reference input {number}{variant}", inputs)
        if operation.error_inputs_func is not None:
            for number, error in enumerate(operation.error_inputs("cpu")):
                yield Sample(f"error input {number}{variant}", error.sample_input)


def outcome(function: Callable[..., Any], sample: Sample) -> Outcome:
    arguments = [sample.inputs.input, *sample.inputs.args]
    if function.__name__ == "where":
        # OpInfo describes the method, `x.where(condition, y)`. The function takes the condition first.
        arguments[:2] = reversed(arguments[:2])
    try:
        return Outcome(function(*arguments, **sample.inputs.kwargs), None)
    except Exception as error:
        return Outcome(None, type(error))


def difference(unbroken: Outcome, broken: Outcome) -> str | None:
    """Say how two outcomes differ, or return None if they agree."""
    if unbroken.raised is not broken.raised:
        return f"the unbroken port {_ending(unbroken)}, and the broken one {_ending(broken)}"
    try:
        torch.testing.assert_close(broken.result, unbroken.result, equal_nan=True)
    except Exception as error:
        return " ".join(str(error).split())
    return None


def _ending(outcome: Outcome) -> str:
    return f"raises {outcome.raised.__name__}" if outcome.raised else "returns"


def _run_samples(name: str, unbroken: Any, broken: Any, shown: Note, running: Note) -> None:
    """Write the first sample that shows the break to `shown`. `running` names a sample while the broken port has it."""
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    torch.manual_seed(0)
    for sample in samples(name):
        # This timer's signal ends the process, even inside a kernel.
        signal.setitimer(signal.ITIMER_PROF, _SAMPLE_SECONDS)
        expected = outcome(unbroken, sample)
        running.write(sample.label)
        how = difference(expected, outcome(broken, sample))
        running.write("")
        # A sample on which the unbroken port disagrees with itself shows nothing.
        if how and not shown.read() and not difference(expected, outcome(unbroken, sample)):
            shown.write(f"{sample.label}: {how}\n{sample.inputs.summary()}")


def first_showing(name: str, unbroken: Any, broken: Any) -> str:
    """Describe the first sample that shows the function's break. The text is empty if none does."""
    shown, running = Note(), Note()
    process = multiprocessing.get_context("fork").Process(
        target=_run_samples, args=(name, unbroken, broken, shown, running)
    )
    process.start()
    process.join()
    if shown.read() or process.exitcode == 0:
        return shown.read()
    if not running.read():
        print(f"Not all samples of {name} ran: exit {process.exitcode}, outside the broken port.", file=sys.stderr)
        return ""
    ending = "hangs" if process.exitcode == -signal.SIGPROF else "crashes"
    return f"{running.read()}: the broken port {ending}"


def main(folder: str) -> None:
    warnings.simplefilter("ignore")
    # Idle threads spin, which would count as OpInfo's time, and they do not survive a fork.
    torch.set_num_threads(1)
    # The port imports this on its first call. Each fork would pay for it again.
    importlib.import_module("torch._dynamo")
    sys.path.insert(0, folder)
    unbroken = importlib.import_module("unbroken.port")
    broken = importlib.import_module("broken.port")
    shown = {}
    for name in unbroken.__all__:
        if sample := first_showing(name, getattr(unbroken, name), getattr(broken, name)):
            shown[name] = sample
    print(json.dumps(shown, indent=2))


if __name__ == "__main__":
    main(sys.argv[1])
