import json
import os

import pytest

from tests.support import REPOSITORY, Project

# These take too long for CI, which holds a fixed sample of their members. `make sweep-whole` holds them all.
SAMPLED = {
    "allowlists/paddle-static": """
        a* numpy tolist uniform_ narrow tile less_ histogram_bin_edges place neg_ flatten_ type apply clear_gradient
        __bool__ __complex__ __float__ __int__ unique scatter_reduce mean __getitem__
    """,
    "allowlists/torch-dtensor": """
        a*m* cum* max item tolist nonzero unique unbind unsqueeze_ share_memory_ tril_ add_ reshape expand
        __lshift__ __setitem__ __getitem__
    """,
    "allowlists/torch-functional": "mse_loss nll_loss conv2d max_pool2d linear *elu soft*",
    "examples/quantised/functions": "linear embedding",
    "examples/quantised/int8": "ndim shape clone detach to select __getitem__ __deepcopy__ sum",
    "examples/units/unyt": "add mean where clip dot concatenate sqrt",
    "examples/compilers/torch-compile": "mul_ cos_ fill_ argmax sum flatten sort",
    "examples/compilers/paddle-to-static": "abs_ sin numpy reshape dim mean",
}
IS_WHOLE = bool(os.environ.get("WHOLE_SWEEP"))


@pytest.fixture(scope="session")
def reports(tmp_path_factory):
    """The folder of reports from running every check on every shipped pair."""
    folder = tmp_path_factory.mktemp("reports")
    lists = (f"allowlists/{each.stem}" for each in sorted((REPOSITORY / "allowlists").glob("*.yaml")))
    runs = {"others": [*(f"{each}.yaml" for each in lists if each not in SAMPLED), "examples/numpy"]}
    for path, members in SAMPLED.items():
        sample = [] if IS_WHOLE else [f"--member={each}" for each in members.split()]
        runs[os.path.basename(path)] = [f"{path}.yaml", *sample]
    for name, arguments in runs.items():
        also = [f"--also={form}={folder / name}.{form}" for form in ("json", "html")]
        Project(REPOSITORY).run(
            "diff",
            *arguments,
            "--checks=names,signatures,behaviour",
            "--path=.tools/twins",
            "--no-cache",
            *also,
            exits=0,
        )
    return folder


@pytest.fixture(scope="session")
def shipped(reports):
    pairs = (pair for path in reports.glob("*.json") for pair in json.loads(path.read_text())["pairs"])
    return {os.path.basename(pair["allowlist"]).removesuffix(".yaml"): pair for pair in pairs}
