from tests.discovery import sdk


def test_patterns_pair_the_layers_of_two_frameworks(project):
    project.write("allowlists/nn.yaml", 'twins: {"torch.nn.*": "paddle.nn.*", "torch.nn.*2d": "paddle.nn.*2D"}')
    assert {"torch.nn.Linear paddle.nn.Linear", "torch.nn.AvgPool2d paddle.nn.AvgPool2D"} < set(
        sdk.pairs(project, exits=1)
    )
    found = sdk.failing(project)
    assert {"parameter-only-left Linear.__init__(bias)", "unpaired LazyLinear"} < set(found)
    # Every layer inherits it.
    assert sum(each.startswith("only-right") and each.endswith(".sublayers") for each in found) == 1
