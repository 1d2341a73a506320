"""Finds the command that is called, runs it, and reports its failure in one line."""

import gc
import os
import pkgutil
import sys
from importlib import import_module, metadata
from io import TextIOWrapper
from typing import Annotated, NoReturn

import typer

from mag18_cli import commands
from mag18_cli.output import printable


def main() -> NoReturn:
    if isinstance(sys.stdout, TextIOWrapper):
        # A name that the terminal's encoding lacks is then escaped, as it is on standard error.
        sys.stdout.reconfigure(errors="backslashreplace")
    # Looking for garbage among the modules, as they load and again at the exit, would take a fifth of a short command.
    gc.set_threshold(100_000)
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Run a command line, and give its exit status."""
    # gRPC's own notes would be more lines on standard error.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    arguments = arguments or ["--help"]
    try:
        command = typer.main.get_command(_app(arguments[0]))
        status = command.main(arguments, prog_name="mag18", standalone_mode=False)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if os.environ.get("MAG18_TRACEBACK"):
            raise
        print("mag18:", printable(" ".join(_explain(error).split())), file=sys.stderr)
        return error.exit_code if isinstance(error, typer.TyperException) else 1
    return status if isinstance(status, int) else 0


def _app(first_argument: str) -> typer.Typer:
    """The command line with just the command that is called, or with all of them to list or suggest."""
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.callback()(_options)
    names = [module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)]
    for name in [name for name in names if name == first_argument] or names:
        if first_argument != "--version":
            _add(app, name, import_module(f"{commands.__name__}.{name.replace('-', '_')}").app)
    return app


def _add(app: typer.Typer, name: str, part: typer.Typer) -> None:
    if len(part.registered_commands) == 1 and not part.registered_callback:
        part.registered_commands[0].name = name
        app.add_typer(part)
    else:
        app.add_typer(part, name=name, no_args_is_help=False)


def _print_version(wanted: bool) -> None:
    if wanted:
        print("mag18", metadata.version("mag18"))
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """A backend for the board game 18Mag: Hungarian Railway History."""


def _explain(error: BaseException) -> str:
    from mag18.refusal import Refused  # Not at the top, so that the rules load after `main` has calmed the collector.

    match error:
        case BaseExceptionGroup():
            return _explain(error.exceptions[0])
        case Refused(refusal=refusal):
            return f"{refusal} [{refusal.code}]"
        case typer.TyperException():
            context = getattr(error, "ctx", None)
            return error.format_message() + (f" See `{context.command_path} --help`." if context else "")
        case typer.Abort():
            return "Cancelled."
        case OSError(strerror=str(cause), filename=filename):
            return f"{filename}: {cause}" if filename else cause
        # Our own exceptions hold sentences. They are told by name, since importing them would load gRPC.
        case _ if type(error).__module__.startswith("mag18"):
            return f"{error} [{error.code}]" if hasattr(error, "code") else str(error)
    return f"Unexpected {type(error).__name__}: {error} (MAG18_TRACEBACK=1 shows where)"
