"""The words for the facts of the behaviour check. `sentences.py` fills them in."""

TEMPLATES = {
    # Ways of differing
    "raised": "raises {0} on {this}",
    "backward-raised": "raises {0} in the backward pass on {this}",
    "errors": "raises {0} on {left} and {1} on {right}",
    "crashed": "kills the process on {this}",
    "hung": "never finishes on {this}",
    "result": "returns another {0}",
    "gradient": "has a gradient of another {0}",
    "state": "leaves the instance with another {0}",
    "argument": "leaves an argument otherwise",
    "lost-write": "gives a result that writes through to the instance on one twin alone",
    "described": "gave {0}",
    "worked": "worked on both twins",
    # Why a member is uncompared
    "no-probe": "the allow-list names no probe",
    "left-out": "these kinds of array are left out, since `wrap` does not take them: {0}",
    "touches-files": "it would delete or overwrite {0}, which is outside the scratch folder; list it under SKIP",
    "skipped": "the probe skips it",
    "skipped-because": "the probe skips it: {0}",
    "about-the-object": "it describes the object itself",
    "nested-class": "it is a class; compare it as a pair of its own",
    "callable-and-data": "it is callable on one twin and data on the other",
    "no-call": "there is no call to make: it needs a signature, or CALLS",
    "no-value": "there is no value to try for `{0}`; the probe's ARGUMENTS or CALLS can supply one",
    "never-returns": "no call that was tried returns on {this}; the probe's ARGUMENTS or CALLS can supply one",
    "declined": "the probe's `mode` leaves out every call that returns: {0}",
    "settling-raises": "no call that was tried returns on either twin; settling the result raises {0}",
    "call-crashed": "no call that was tried returns on either twin; {0} kills the process",
    "call-hung": "no call that was tried returns on either twin; {0} outlasts the timeout",
    "unlike-results": "its results cannot be compared ({0}); the probe's `settle` can make them plain data",
    "too-large": "a result has more items than are read, so its end cannot be compared; `SETTLE` can cut it short",
    "no-visible-effect": (
        "it returns nothing, and no effect of it can be seen; the probe's `settle` can show an instance's state"
    ),
    "varies": "its result varies between runs, on both twins",
    "does-not-repeat": "it differed once, and not again in a new process, so it varies or depends on earlier calls",
    "stopped": "the run was stopped before it was probed in full",
    "cut-short": "its scenarios were cut short: too many {0}",
    # Why one of a program's calls is uncompared
    "operands-too-large": "its operands have more than {0} elements",
    "too-many-options": "this line makes it with more than {0} sets of arguments, and only those were kept",
    "unwritable-argument": "it takes a {0}, which cannot be recorded",
    "call-declined": "the probe's `mode` leaves it out: {0}",
    "left-fails": "it does not work on {left} apart from the rest of the program",
    "operands-refused": "`wrap` does not take its operands",
}
