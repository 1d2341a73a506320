"""Finding the bot that a command line names, and saying how it failed."""

import inspect
import sys
import traceback
from functools import cache
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

import typer

from mag18 import IllegalMove
from mag18.bots import BUILT_IN, Bot

BOT_NAMES = f"{', '.join(BUILT_IN)}, FILE.py, FILE.py:Class or MODULE:Class"
BOT_FAILURES = (Exception, SystemExit)
"""A bot that calls `sys.exit` must not pass for a command that has done its work."""


@cache
def load_bot(name: str) -> type[Bot]:
    """The class for one of the `BOT_NAMES`. Loading an author's file or module runs it."""
    source, _, class_name = name.rpartition(":") if ":" in name and not name.endswith(".py") else (name, "", "")
    if name.lower() in BUILT_IN:
        return BUILT_IN[name.lower()]
    if not (source.endswith(".py") or class_name):
        raise typer.TyperException(f"There is no bot called {name}. Name one as {BOT_NAMES}.")
    try:
        module = _run_file(Path(source)) if source.endswith(".py") else _import(source)
    except OSError:
        raise
    except BOT_FAILURES as error:
        raise typer.TyperException(f"{source} could not be loaded: {type(error).__name__}: {error}") from error
    return _bot_in(module, source, class_name)


def fault_of(error: BaseException) -> str:
    """What a bot did wrong, with the last line of its author's that was reached."""
    where = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package.partition("_")[0] != "mag18" and package not in sys.stdlib_module_names:
            where = f" at {frame.f_code.co_filename}:{line}"
    if isinstance(error, IllegalMove):
        return f"a bot chose an illegal move{where}: {error} [{error.refusal.code}]"
    return f"a bot failed{where}: {type(error).__name__}: {error}"


def _import(module: str) -> ModuleType:
    """As with `python -m`, the module may be in the current folder."""
    sys.path.append(str(Path.cwd()))
    return import_module(module)


def _run_file(path: Path) -> ModuleType:
    """As when Python runs a script, the file may import the modules beside it."""
    spec = spec_from_file_location(f"bot_in_{path.stem}", path)
    assert spec is not None
    assert spec.loader is not None
    sys.path.append(str(path.resolve().parent))
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _bot_in(module: ModuleType, source: str, class_name: str) -> type[Bot]:
    """With no `class_name`, the only bot that the module itself defines."""
    bots = {
        name: value
        for name, value in inspect.getmembers(module, inspect.isclass)
        if issubclass(value, Bot) and not inspect.isabstract(value)
        if (name == class_name if class_name else value.__module__ == module.__name__)
    }
    if not bots:
        named = f" called {class_name}" if class_name else ""
        raise typer.TyperException(f"{source} has no subclass of mag18.Bot{named} with a `choose` method.")
    if len(bots) > 1:
        raise typer.TyperException(
            f"{source} has several bots: {', '.join(bots)}. Name one, as in {source}:{min(bots)}."
        )
    return bots.popitem()[1]
