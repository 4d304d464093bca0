"""A pydantic model whose `__init__` is its own."""

import pytest

from tests.rules.pairs import module, outcome

PASSES_ON = "super().__init__(**data)"


def model(default, body):
    source = f"import pydantic\nclass Twin(pydantic.BaseModel):\n    a: int = {default}\n    b: int = 0\n"
    return module(f"{source}    def __init__(self, **data): {body}").Twin


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (PASSES_ON, ["parameter-default __init__(a)"]),
        (f"data.setdefault('b', 5); {PASSES_ON}", ["parameter-default __init__(a)", "uncompared __init__"]),
        (f"data.setdefault('a', 5); {PASSES_ON}", ["uncompared __init__"]),
        ("super().__init__(a=5, **data)", ["uncompared __init__"]),
        (f"data.update(self.defaults()); {PASSES_ON}", ["uncompared __init__"]),
        ("super().__init__(**self.cleaned(data))", ["uncompared __init__"]),
        ("super().__init__(a=5)", []),
    ],
)
def test_the_defaults_of_fields_count_where_the_keywords_are_passed_on_as_they_are(body, expected):
    assert outcome(model(1, body), model(2, body), members=("__init__",)) == expected


def test_equal_defaults_agree():
    assert outcome(model(1, PASSES_ON), model(1, PASSES_ON), members=("__init__",)) == []
