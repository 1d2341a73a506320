"""From bytes to a checked file (format, sections 1 and 2), or to a refusal that names what is wrong with it."""

import json
import re
import reprlib
from dataclasses import dataclass
from pathlib import PurePath
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, TypeAdapter, ValidationError, with_config

from mag18.components import VARIANTS
from mag18.refusal import Refusal, Refused
from mag18.site.actions import FIRST_FAULT, AnyAction, Number, Text
from mag18.site.refusals import (
    ActionRefused,
    AnotherTitle,
    BadField,
    FileCutOff,
    FileOverLimit,
    GameArchived,
    NotAnExport,
)
from mag18.words import Option

TITLE = "18Mag"
MAX_BYTES = 4_000_000
MAX_NESTING = 20
MAX_ACTIONS = 20_000


@dataclass(frozen=True)
class ListedPlayer:
    name: Text
    id: Text | None = None


@dataclass(frozen=True)
class Settings:
    """Only our own exports write `house_rules`."""

    seed: Annotated[int | None, BeforeValidator(lambda seed: None if seed == "" else seed)] = None
    optional_rules: Annotated[tuple[Option, ...], FIRST_FAULT] | None = None
    house_rules: Annotated[tuple[Option, ...], FIRST_FAULT] = ()


@with_config(ConfigDict(coerce_numbers_to_str=True))
@dataclass(frozen=True)
class File:
    players: Annotated[tuple[ListedPlayer, ...], FIRST_FAULT]
    actions: Annotated[tuple[AnyAction, ...], FIRST_FAULT]
    id: Text | None = None
    settings: Settings = Settings()
    result: Annotated[dict[Text, Number], FIRST_FAULT] | None = None

    @property
    def player_ids(self) -> list[str]:
        return [player.id or player.name for player in self.players]

    @property
    def seed_from_id(self) -> int:
        digits = re.search("[0-9]+", self.id or "")
        return int(digits[0]) if digits else 0

    @property
    def seed(self) -> int:
        """Format, section 2."""
        return self.seed_from_id if self.settings.seed is None else self.settings.seed

    @property
    def options(self) -> list[Option]:
        """With two players the site silently drops the variants that are not for two."""
        chosen = (*(self.settings.optional_rules or ()), *self.settings.house_rules)
        dropped = [id for id, variant in VARIANTS.items() if len(self.players) == 2 and 2 not in variant.players]
        return [option for option in chosen if option not in dropped]


_FILE = TypeAdapter(File)
_CONTAINERS = {dict, list}
_WANTED = {"tuple_type": "a list", "list_type": "a list", "dataclass_type": "an object", "dict_type": "an object"}
"""JSON's words, where pydantic's would name Python's types and ours."""


def parse(data: bytes | str) -> File:
    """Raises `Refused` unless the data is an export of 18Mag within the limits."""
    if refusal := _why_not_contents(data):
        raise Refused(refusal)
    if len(data) > MAX_BYTES:
        raise Refused(FileOverLimit(MAX_BYTES, "bytes"))
    try:
        document = json.loads(data.removeprefix("\ufeff") if isinstance(data, str) else data, parse_float=_number)
    except (ValueError, RecursionError) as error:
        raise Refused(_why_not_json(error)) from None
    if refusal := _why_not_a_game(document):
        raise Refused(refusal)
    try:
        file = _FILE.validate_python(document)
    except ValidationError as error:
        raise Refused(_first_fault(error, document)) from None
    if len(set(file.player_ids)) < len(file.players):
        raise Refused(BadField("players", "two of them have the same id"))
    return file


def _why_not_contents(data: object) -> Refusal | None:
    if isinstance(data, PurePath) or (isinstance(data, str) and data.endswith(".json")):
        return NotAnExport("it is a file's name, and its contents are needed, as from Path(name).read_bytes()")
    if not isinstance(data, bytes | bytearray | str):
        return NotAnExport(f"it is of type {type(data).__name__}, and a file's contents are needed, as bytes or text")
    return None


def _number(text: str) -> float:
    """The ids 1.0 and 1 are the same."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _why_not_json(error: Exception) -> Refusal:
    match error:
        case RecursionError():
            return FileOverLimit(MAX_NESTING, "levels of nesting")
        case UnicodeDecodeError():
            return FileCutOff() if error.end == len(error.object) else NotAnExport("it is not text in UTF-8")
        case json.JSONDecodeError():
            text = error.doc.strip()
            if not text:
                return NotAnExport("it is empty")
            if text.startswith("<"):
                return NotAnExport("it is a web page, not the game's data")
            ran_out = error.msg.startswith("Unterminated") or "}" not in error.doc[error.pos :]
            if text.startswith("{") and ran_out and error.msg != "Extra data":
                return FileCutOff()
            return NotAnExport(f"it is not JSON at line {error.lineno}, column {error.colno}")
    return NotAnExport("it holds a number that is too long")


def _why_not_a_game(document: Any) -> Refusal | None:
    if not isinstance(document, dict) or not isinstance(document.get("title"), str):
        return NotAnExport("it names no title")
    if document["title"].strip().casefold() != TITLE.casefold():
        return AnotherTitle(reprlib.repr(document["title"]))
    actions = document.get("actions")
    if not actions and (document.get("status") in ("archived", "finished") or document.get("result")):
        return GameArchived()
    if isinstance(actions, list) and len(actions) > MAX_ACTIONS:
        return FileOverLimit(MAX_ACTIONS, "actions")
    level: list[Any] = [document]
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) in _CONTAINERS
        ]
    return FileOverLimit(MAX_NESTING, "levels of nesting") if level else None


def _first_fault(error: ValidationError, document: dict[str, Any]) -> Refusal:
    fault = error.errors()[0]
    found = "" if isinstance(fault["input"], dict | list) else f", not {reprlib.repr(fault['input'])}"
    wanted = _WANTED.get(fault["type"])
    cause = (f"input should be {wanted}" if wanted else fault["msg"][0].lower() + fault["msg"][1:]) + found
    match fault["loc"]:
        case ("actions", int(index), *inside):
            match document["actions"][index]:
                case {"id": int(id)}:
                    # The first part of the place is the action's type.
                    return ActionRefused.because(id, BadField(_dotted(inside[1:]) or "type", cause))
    return BadField(_dotted(list(fault["loc"])), cause)


def _dotted(place: list[int | str]) -> str:
    """A part of a place may be a key from the file, so it is shortened and escaped."""
    return ".".join(reprlib.repr(part).strip("'") for part in place)
