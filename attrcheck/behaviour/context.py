"""What is known of a pair and its probe before any member is probed."""

from typing import NamedTuple

from attrcheck.behaviour.budget import Budget
from attrcheck.behaviour.guesses.candidates import Guesser
from attrcheck.behaviour.instances import Instances
from attrcheck.behaviour.outline import Outline
from attrcheck.model.scenario import sample_size
from attrcheck.model.twins import Twins


class Context(NamedTuple):
    twins: Twins
    outline: Outline
    instances: Instances
    guesser: Guesser
    budget: Budget

    @property
    def sample_order(self) -> dict[str, int]:
        """Ranks the samples as examples: by length or, where their text is only a recipe for an array, as listed."""
        samples = self.guesser.samples
        return {text: at if self.budget.screened else sample_size(text) for at, text in enumerate(samples)}
