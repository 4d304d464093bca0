"""Every mutation, in the order in which a member meets them, each with its share of the budget."""

from attrcheck.behaviour.inputs.provider import Budget, Share
from attrcheck.behaviour.search import arguments, each_operand, under_conditions
from attrcheck.behaviour.search.loop import Mutation
from attrcheck.behaviour.search.sequences import Sequences

# With no share, every scenario that the mutation proposes is compared.
Plan = list[tuple[Mutation, Share | None]]


def of_one_call(budget: Budget) -> Plan:
    """These need nothing of any other member."""
    return [
        (arguments.stated_calls, budget.stated),
        (arguments.other_arguments, budget.arguments),
        (each_operand.to_fit_an_option, Share(0)),
        (each_operand.along_the_last_axis, Share(1)),
        (under_conditions.each_condition, budget.conditions),
        (each_operand.alone, Share(0, budget.conditions.rejected // 2)),
        (each_operand.scalars_beside_integers, Share(budget.pairs_of_conditions.accepted // 3)),
        (each_operand.axes_from_the_end, Share(budget.pairs_of_conditions.accepted // 3)),
        (under_conditions.idle_options, Share(0)),
        (under_conditions.pairs_of_conditions, budget.pairs_of_conditions),
    ]


def of_several_calls(sequences: Sequences, are_functions: bool) -> Plan:
    """These start from calls that have agreed, so they come once every member has had its own calls compared."""
    if are_functions:
        return [(sequences.twice, None)]
    return [
        (sequences.twice, None),
        (sequences.after_a_partner, None),
        (sequences.around_a_partner, None),
        (sequences.write_to_the_result, None),
    ]
