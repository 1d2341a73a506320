"""The one shape of every "no": a stable code, the facts, and a sentence."""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from enum import Enum, auto
from typing import ClassVar, TypeVar, dataclass_transform


class Kind(Enum):
    """What is wrong, in the terms that a caller acts on. A server answers with the status of this name."""

    INVALID_ARGUMENT = auto()
    UNAUTHENTICATED = auto()
    PERMISSION_DENIED = auto()
    NOT_FOUND = auto()
    ALREADY_EXISTS = auto()
    FAILED_PRECONDITION = auto()
    ABORTED = auto()
    RESOURCE_EXHAUSTED = auto()
    UNAVAILABLE = auto()
    DATA_LOSS = auto()
    UNIMPLEMENTED = auto()


@dataclass(frozen=True)
class Refusal:
    """Why something may not be done. The wording may change; `code` and `facts` do not.

    A subclass's name gives its code, its fields are its facts, and its docstring is its sentence,
    with the facts in braces:

    >>> @refusal(rule="1.2")
    ... class TooDear(Refusal):
    ...     '''That costs {needs} Ft.'''
    ...     needs: int
    >>> TooDear(40).code, TooDear(40).facts, str(TooDear(40))
    ('TOO_DEAR', {'needs': '40'}, 'That costs 40 Ft (rule 1.2).')
    """

    code: ClassVar[str]
    kind: ClassVar[Kind]
    rule: ClassVar[str]

    @property
    def facts(self) -> dict[str, str]:
        return {fact.name: _as_text(getattr(self, fact.name)) for fact in fields(self)}

    def __str__(self) -> str:
        sentence = " ".join(str(self.__doc__).split()).format_map(self.facts)
        return f"{sentence.removesuffix('.')} (rule {self.rule})." if self.rule else sentence


R = TypeVar("R", bound=Refusal)


@dataclass_transform(frozen_default=True)
def refusal(kind: Kind = Kind.FAILED_PRECONDITION, *, rule: str = "") -> Callable[[type[R]], type[R]]:
    """Declare a `Refusal` subclass, with the number of the rule that it enforces if there is one."""

    def declare(cls: type[R]) -> type[R]:
        cls.code = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).upper()
        cls.kind, cls.rule = kind, rule
        return dataclass(frozen=True)(cls)

    return declare


class Refused(Exception):
    """Carries a `Refusal` to whoever asked."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal)
        self.refusal = refusal


def _as_text(fact: object) -> str:
    return ", ".join(map(_as_text, fact)) if isinstance(fact, tuple) else format(fact)
