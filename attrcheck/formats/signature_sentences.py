"""The words for the facts of the signatures and types checks. `sentences.py` fills them in."""

TEMPLATES = {
    # Signatures
    "kinds": "is {0} on {left} and {1} on {right}",
    "takes-no-instance": "is a method on {other}, and a function that takes no instance on {this}",
    "writable": "can be assigned on {this}, and is read-only on {other}",
    "async": "is `async def` on {this}, not on {other}",
    "only-raises": "only raises on {this}, and does work on {other}",
    "required": "is required by {this}, not by {other}",
    "taken": "is taken by {this}, not by {other}",
    "variadic": "is taken by {this} as `{0}`, not by {other}",
    "by-position": "can be passed by position on {this}, not on {other}",
    "by-keyword": "can be passed by keyword on {this}, not on {other}",
    "defaults": "defaults to {0} on {left} and to {1} on {right}",
    "optional": "is required by {other}, and optional on {this}",
    "positions": "is at position {0} on {left} and {1} on {right}",
    "form": "takes ({0}) on {this}, and no form on {other} does",
    # Why a signature is uncompared
    "unreadable": "on {this}, {0}",
    "other-may-be-callable": "is callable on {this}; on {other} only an instance would tell",
    "wraps-async": "wraps an `async def` on {this}, and may or may not run it",
    "unknown-writability": "whether it can be assigned on {this} cannot be read from the class",
    "dynamic": "only an instance would tell what it gives",
    "no-signature": "no signature on {this}: none live, in a stub or in a docstring",
    "takes-anything": "{this} takes `*args, **kwargs`, which hide what it accepts",
    "may-be-absorbed": "may go into {this}'s `{0}`",
    "private-parameter": "is a private parameter of {this} alone",
    "may-take-keywords": "is said to be positional-only on {this}, whose C code may take keywords",
    "unreadable-default": "may or may not default to the same value",
    "unknown-form-types": "the types of {this}'s form ({0}) cannot be set against {other}'s",
    "too-many-calls": "{this}'s keywords combine in too many ways to try",
    # Types
    "no-types": "has no annotations to compare",
}
