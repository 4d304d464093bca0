"""`attrcheck run`, on real programs and real twins."""

import json
import os
import re
import shutil

import pytest

from attrcheck.formats import FORMATS
from tests.support import REPOSITORY, Project

SUBCLASS = """
    import torch
    class Twin(torch.Tensor):
        def cumsum(self, *arguments, **keywords):
            result = super().cumsum(*arguments, **keywords)
            return result + 1 if self.shape == (7, 13) else result
    def wrap(array): return array.as_subclass(Twin)
"""
LIST = "left: torch.Tensor\nright: twin.Twin\nbehaviour: {probe: twin}\n"


def lines_of(project, *arguments, exits=1):
    """The source of each line that fails, with its severity."""
    [pair] = json.loads(project.run("run", "--format=json", *arguments, exits=exits).stdout)["pairs"]
    failing = (each for each in pair["findings"] if not each["allowed"])
    return {(project.read(each["file"]).splitlines()[each["line"] - 1].strip(), each["severity"]) for each in failing}


@pytest.mark.slow
@pytest.mark.parametrize("position", range(2))
def test_an_example_does_what_its_page_says(position):
    blocks = re.findall(r"```console\n(.*?)```", (REPOSITORY / "docs/programs.md").read_text(), re.DOTALL)
    command, shown = blocks[position].split("\n", 1)
    printed = Project(REPOSITORY / "examples/programs").run(*command.split()[2:], exits=1).stdout
    assert re.fullmatch(re.escape(shown).replace(re.escape(" [...]"), ".*"), printed), printed


@pytest.mark.slow
def test_a_layer_s_call_belongs_to_the_line_that_called_the_layer():
    found = lines_of(Project(REPOSITORY / "examples/programs"), "--as=dtensor", "train_transformer.py")
    assert ("parts = self.project(self.norm(hidden)).chunk(3, dim=-1)", "fails") in found
    # The gradient of the product of two partial sums differs only by rounding.
    assert {line for line, severity in found if severity == "wrong"} == {
        "self.norm = nn.LayerNorm(width)",
        'print("loss", loss.item())',
    }


@pytest.mark.slow
@pytest.mark.parametrize(("twin", "script"), [("compile", "evaluate.py"), ("to-static", "convolutional.py")])
def test_a_compiler_gives_no_wrong_answer_on_the_examples(twin, script):
    done = Project(REPOSITORY / "examples/programs").run("run", f"--as={twin}", "--format=json", script)
    [pair] = json.loads(done.stdout)["pairs"]
    assert pair["calls"]["compared"] >= 8
    assert [each["message"] for each in pair["findings"] if each["severity"] == "wrong"] == []


def test_a_test_suite_shows_a_mistake_at_its_own_shapes_and_an_entry_allows_it(project):
    project.write("twin.py", SUBCLASS)
    project.write("twin.yaml", LIST + "allow: {result: [cumsum], raises: [sort]}\n")
    project.write("bare.yaml", LIST)
    suite = """
        import pytest, torch
        @pytest.mark.parametrize("shape", [(2, 3), (7, 13)])
        def test_total(shape):
            assert torch.ones(shape).cumsum(0)[-1, 0] == shape[0]
    """
    project.write("test_suite.py", suite)
    found = lines_of(project, "--as=bare.yaml", "-m", "pytest", "-q")
    assert found == {("assert torch.ones(shape).cumsum(0)[-1, 0] == shape[0]", "wrong")}
    assert "1 allowed" in project.run("run", "--as=twin.yaml", "-m", "pytest", "-q", exits=0).stdout


def test_a_loop_is_one_call_and_its_operands_stay_private(project, tmp_path):
    program = """
        import sys, torch
        print("given", sys.argv[1:])
        for step in range(50):
            secret = torch.full((40,), 31337.5) * (step + 1.0)
            secret.nonzero()
        torch.zeros(2**22 + 1).sum()
        secret.register_hook(print) if secret.requires_grad else secret.apply_(abs)
    """
    project.write("program.py", program)
    (temporary := tmp_path / "temporary").mkdir()
    variables = {"TMPDIR": str(temporary), "ATTRCHECK_CACHE_DIR": str(tmp_path / "cache")}
    reports = [f"--also={form}=report.{form}" for form in FORMATS]
    done = project.run("run", "--as=meta", "-v", *reports, "program.py", "-v", "--as", "x", exits=1, env=variables)
    assert "given ['-v', '--as', 'x']" in done.stderr
    assert "program.py:5  fails  secret.nonzero() when secret is float32[40]" in done.stdout
    assert "103 calls recorded, 5 distinct, 3 compared" in done.stdout
    assert "sum: at program.py:6, its operands have more than 4,194,304 elements" in done.stdout
    assert "apply_: at program.py:7, it takes a builtin_function_or_method" in done.stdout
    assert "file=program.py,line=5" in project.read("report.github").replace(f"{project.root}/", "")
    written = [*project.root.glob("report.*"), *(tmp_path / "cache").rglob("*")]
    assert [path for path in written if path.is_file() and b"31337.5" in path.read_bytes()] == []
    assert [name for name in os.listdir(temporary) if name.startswith("attrcheck")] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--as=meta", "fails.py"], "fails.py itself failed (exit code 3)"),
        (["--as=meta", "idle.py"], "idle.py made no call on a tensor"),
        (["--as=meta", "large.py"], "none of the program's calls could be compared"),
        (["--as=meta", "missing.py"], "missing.py: there is no such script"),
        (["--as=dtensr", "idle.py"], "Did you mean 'dtensor'?"),
        (["--as=meta"], "Name the program"),
        (["--as=meta", "--formt", "json", "idle.py"], "No such option"),
        (["--as=reference-static.yaml", "idle.py"], "whose left twin is PyTorch's or Paddle's"),
    ],
)
def test_bad_input_is_an_error(project, arguments, message):
    project.write("fails.py", "raise SystemExit(3)")
    project.write("idle.py", "print(1)")
    project.write("large.py", "import torch; torch.zeros(2**22 + 1).sum()")
    shutil.copy(REPOSITORY / "allowlists/reference-static.yaml", project.root)
    assert message in project.run("run", *arguments, exits=2).stderr
