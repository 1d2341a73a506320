"""The page of every refusal that the project declares."""

from collections import defaultdict
from dataclasses import fields
from importlib import import_module
from pathlib import Path

from mag18.refusal import Refusal
from tools.reference.markdown import table

_INTRODUCTION = """\
A refusal has a status, a code, facts and a sentence. The code and the names of the facts never change, but the sentence
may. A fact is always text, and shows in the sentence where its name is in braces.
[Writing a client](../clients.md#errors) says how refusals travel, and what to do about each status.

A few more codes are failures. `INTERNAL_ERROR` is a fault of the server's, which it has logged. The SDKs give
`UNREACHABLE` if no server answers at an address, and Python's gives `STREAM_BROKE` if a stream of moves stays
broken. TypeScript's gives `SIGN_IN_FAILED` if an app's sign-in does not succeed."""

_SECTIONS = {
    "Any call": ("mag18_runtime", "mag18_shared", "mag18_api", "mag18_gateway"),
    "Accounts": ("mag18_accounts",),
    "The table": ("mag18_table", "mag18_game"),
    "The rules": ("mag18.refusals",),
    "Watches, drawings, chat, events and webhooks": ("mag18_projection", "mag18_messaging"),
    "Tournaments": ("mag18_competition", "mag18_tournament"),
    "Files of 18xx.games": ("mag18.site",),
    "Logs and storage": ("mag18_store", "mag18_archive"),
    "Audits": ("mag18_audit",),
}


def declared_refusals(root: Path) -> list[type[Refusal]]:
    found = []
    for folder in (root / "libs", root / "services"):
        for path in folder.rglob("*.py"):
            if "\n@refusal(" in path.read_text(encoding="utf-8"):
                module = import_module(".".join(path.relative_to(folder).with_suffix("").parts))
                found += [kind for kind in Refusal.__subclasses__() if kind.__module__ == module.__name__]
    return sorted(found, key=lambda kind: kind.code)


def facts_and_sentence(kind: type[Refusal]) -> tuple[list[str], str]:
    """The sentence has each fact's name in braces."""
    names = [fact.name for fact in fields(kind)]
    return names, str(kind(*(f"{{{name}}}" for name in names)))


def refusals_page(root: Path) -> list[str]:
    rows = defaultdict(list)
    for kind in declared_refusals(root):
        (section,) = (title for title, packages in _SECTIONS.items() if kind.__module__.startswith(packages))
        names, sentence = facts_and_sentence(kind)
        rows[section].append([f"`{kind.code}`", kind.kind.name, ", ".join(f"`{name}`" for name in names), sentence])
    page = ["# Refusals", _INTRODUCTION]
    for title in _SECTIONS:
        page += [f"## {title}", table(["Code", "Status", "Facts", "Sentence"], rows[title])]
    return page
