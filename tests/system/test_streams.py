import pytest

pytestmark = pytest.mark.posix
COMMANDS = {"diff builtins.int builtins.int": 0, "diff builtins.int builtins.str": 1, "diff --help": 0, "diff --no": 2}


@pytest.mark.parametrize("redirection", [">&-", "2>&-", "<&- >&- 2>&-", "2>&1 | true"])
@pytest.mark.parametrize("command", COMMANDS)
def test_the_exit_code_does_not_depend_on_who_listens(project, command, redirection):
    done = project.shell(f"attrcheck {command} {redirection}")
    assert (done.returncode, "Traceback" in done.stderr) == (COMMANDS[command], False)


@pytest.mark.parametrize("command", ["diff builtins.int builtins.int", "--version"])
def test_a_report_that_cannot_be_written_is_an_error(project, command):
    done = project.shell(f"attrcheck {command} 1</dev/null")
    assert (done.returncode, done.stderr) == (2, "error: cannot write to standard output: Bad file descriptor\n")
