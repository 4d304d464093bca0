"""Times the recording of the example programs, and sets the memory of a hundred steps against that of one."""

import tempfile

from speed import PYTHON, REPOSITORY, Cost, means, ratios, runner, show

WORKER = REPOSITORY / "attrcheck/worker/__main__.py"


def recorded(library: str, command: list[str]) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        return runner([PYTHON, WORKER, folder, library, *command, "record"])()


def timed(library: str, script: str, *arguments: str) -> Cost:
    command = [f"examples/programs/{script}", *arguments]
    costs = means({"plain": runner([PYTHON, *command]), "recorded": lambda: recorded(library, command)}, 1)
    show(" ".join([script, *arguments]), costs["recorded"], ratios(costs["recorded"], costs["plain"], "`python`"))
    return costs["recorded"]


def main() -> None:
    print("| recorded | time | peak memory | |\n| --- | --- | --- | --- |")
    timed("paddle", "convolutional.py")
    one, hundred, _ = (timed("torch", "train_transformer.py", steps) for steps in ("1", "100", "2000"))
    show("a hundred steps", hundred, ratios(hundred, one, "one"))


if __name__ == "__main__":
    main()
