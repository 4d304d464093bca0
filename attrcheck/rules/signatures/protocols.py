"""Special methods, which Python calls itself: by position, and with a known number of arguments."""

from attrcheck.model.surface import POSITIONAL_ONLY, VAR_POSITIONAL, Default, Parameter, Signature

# `div`, `long` and `nonzero` are Python 2's spellings, which libraries keep as aliases.
_BINARY = "add sub mul matmul div truediv floordiv mod divmod pow lshift rshift and xor or"
_BY_COUNT = {
    (0, 0): "abs aenter aiter anext await bool bytes ceil complex copy del dir enter float floor fspath getstate hash "
    "index int invert iter len length_hint long neg next nonzero pos reduce repr reversed sizeof str trunc getnewargs",
    (0, 1): "round",
    (1, 1): "class_getitem contains deepcopy delattr delete delitem eq format ge getattr getattribute getitem gt "
    "instancecheck le lt missing ne reduce_ex setstate subclasscheck "
    + " ".join(prefix + name for prefix in ("", "r", "i") for name in _BINARY.split()),
    (1, 2): "pow",
    (2, 2): "get set set_name setattr setitem",
    (3, 3): "aexit exit",
}
ARGUMENT_COUNTS = {f"__{name}__": counts for counts, names in _BY_COUNT.items() for name in names.split()}
_OPTIONAL = Default("...", "optional")
_CALLED_BY_USERS = ("__call__", "__init__", "__init_subclass__", "__new__")


def is_hook(name: str) -> bool:
    """A special method that Python or a library calls, with its operands by position."""
    return name[:2] == name[-2:] == "__" and name not in _CALLED_BY_USERS


def operand_count(signature: Signature) -> int:
    return sum(each.by_position and (each.is_required or not each.by_keyword) for each in signature.parameters)


def with_operands(signature: Signature, count: int) -> Signature:
    """For a hook whose protocol is not known: the first `count` parameters are passed by position."""
    parameters = [
        each._replace(kind=POSITIONAL_ONLY) if at < count and each.by_position else each
        for at, each in enumerate(signature.parameters)
    ]
    return signature._replace(parameters=tuple(parameters))


def as_called(signature: Signature, fewest: int, most: int) -> Signature:
    """The signature without what Python never passes, and with every operand positional."""
    positional = [each for each in signature.parameters if each.by_position]
    if signature.has(VAR_POSITIONAL):
        positional += [Parameter(f"arg{at}", POSITIONAL_ONLY, _OPTIONAL) for at in range(len(positional), most)]
    operands = [
        each._replace(kind=POSITIONAL_ONLY, default=None if at < fewest else each.default and _OPTIONAL)
        for at, each in enumerate(positional)
        if at < most or each.is_required
    ]
    never_passed = [each for each in signature.parameters if each.is_required and not each.by_position]
    return signature._replace(parameters=(*operands, *never_passed))


def assumed(count: int) -> Signature:
    return Signature(tuple(Parameter(f"arg{at}", POSITIONAL_ONLY) for at in range(count)), source="slot")
