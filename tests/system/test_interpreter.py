import pytest

from attrcheck.model.pair import Runtime
from attrcheck.system import interpreter


@pytest.mark.parametrize("given", ["env", "env/Scripts/python", "env/Scripts/python.exe"])
def test_a_windows_environment_is_found_by_its_folder(project, monkeypatch, given):
    executable = project.write("env/Scripts/python.exe", "")
    executable.chmod(0o755)
    monkeypatch.chdir(project.root)
    assert executable.samefile(interpreter.for_runtime(Runtime(given)).executable)
