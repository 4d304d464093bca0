"""The words for the facts of the behaviour check. `sentences.py` fills them in."""

TEMPLATES = {
    # Behaviour
    "call": "{0}: {left} {1}; {right} {2}",
    "unprobed": "{0}",
    "no-probe": "the allow-list names no probe",
}
