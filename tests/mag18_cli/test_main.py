import subprocess
import sys

import pytest

from mag18.refusal import Refused
from mag18_cli.commands import serve
from mag18_cli.main import run
from mag18_cli.output import print_table, progress
from mag18_runtime.refusals import NoSuchAccount


def test_help_lists_the_commands(capsys):
    assert run([]) == 0
    assert {"serve", "account"} <= set(capsys.readouterr().out.split())


def test_the_command_line_itself_loads_neither_grpc_nor_redis():
    program = "import sys, mag18_cli.main as m; m.run(['--version']); print({'grpc', 'redis'} & set(sys.modules))"
    version, loaded = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    assert (version.split()[0], loaded) == ("mag18", "set()")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["acount"], "Did you mean 'account'?"),
        (["account"], "Missing command. See `mag18 account --help`."),
        (["account", "grant", "ada", "flying"], "'flying' is not a scope"),
        (["serve", "--port", "many"], "--port"),
        (["serve", "--port", "70000"], "MAG18_PORT"),
        (["serve", "trains"], "There is no service 'trains'"),
        (["account", "whoami"], "No server runs here"),
    ],
)
def test_a_mistake_gets_one_line(arguments, complaint, capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("MAG18_DATA_DIR", str(tmp_path))
    monkeypatch.delenv("MAG18_SERVER", raising=False)
    assert run(arguments) != 0
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert complaint in err


@pytest.mark.parametrize(
    ("error", "line"),
    [
        (Refused(NoSuchAccount("\x1b[2J")), 'There is no account "\\x1b[2J". [NO_SUCH_ACCOUNT]'),
        (ExceptionGroup("", [FileNotFoundError(2, "No such file", "a.json")]), "a.json: No such file"),
        (KeyError("x"), "Unexpected KeyError: 'x' (MAG18_TRACEBACK=1 shows where)"),
    ],
)
def test_any_failure_gets_one_line(error, line, capsys, monkeypatch):
    def fail(**_):
        raise error

    monkeypatch.delenv("MAG18_TRACEBACK", raising=False)
    monkeypatch.setattr(serve.Settings, "load", fail)
    assert run(["serve"]) == 1
    assert capsys.readouterr().err == f"mag18: {line}\n"


def test_users_text_stays_text_and_a_pipe_gets_no_progress_bar(capsys):
    with progress("Working", 1) as advance:
        advance()
        print_table(["[red]"], [["[bold]Ödön[/bold] :smile: \x1b[2J"]], title="[/x]")
    out, err = capsys.readouterr()
    assert all(text in out for text in ("[/x]", "[red]", "[bold]Ödön[/bold] :smile: \\x1b[2J"))
    assert err == ""
