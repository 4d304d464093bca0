"""Every mutation, in the order in which a member meets them, each with its share of the budget."""

from attrcheck.behaviour.inputs.provider import Budget, Share
from attrcheck.behaviour.search import arguments, under_conditions
from attrcheck.behaviour.search.loop import Mutation
from attrcheck.behaviour.search.sequences import Sequences

# With no share, every scenario that the mutation proposes is compared.
Plan = list[tuple[Mutation, Share | None]]


def of_one_call(budget: Budget) -> Plan:
    """These need nothing of any other member."""
    return [
        (arguments.stated_calls, budget.stated),
        (arguments.other_arguments, budget.arguments),
        (under_conditions.each_condition, budget.conditions),
        (under_conditions.idle_options, Share(0)),
        (under_conditions.pairs_of_conditions, budget.pairs_of_conditions),
    ]


def of_several_calls(sequences: Sequences) -> Plan:
    """These start from calls that have agreed, so they come once every member has had its own calls compared."""
    return [
        (sequences.twice, None),
        (sequences.after_a_partner, None),
        (sequences.around_a_partner, None),
        (sequences.write_to_the_result, None),
    ]
