"""The three things that an audit keeps apart: what is proved, what rests on the host's word, and what is false."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from mag18.words import of_seat
from mag18_audit.refusals import AuditFailed

NO_TRUSTED_KEY = (
    "No trusted key was given, so this shows only that the file agrees with the keys inside it. Anyone can make such a "
    "file. Get the host's key from elsewhere, and pass it with --key."
)


@dataclass
class Verdict:
    """Sentences about a log or a file in which nothing false was found."""

    proved: list[str] = field(default_factory=list)
    hosts_word: list[str] = field(default_factory=list)

    def __add__(self, other: "Verdict") -> "Verdict":
        return Verdict(self.proved + other.proved, self.hosts_word + other.hosts_word)

    def describe(self) -> Iterator[str]:
        for title, sentences in (("Proved", self.proved), ("On the host's word", self.hosts_word)):
            yield from section(title, sentences) if sentences else ()


@dataclass(frozen=True)
class Falsehood:
    """The first thing that is false in a log, and whom its entry is about. They are the victim, as a rule."""

    failure: AuditFailed
    seat: int | None = None
    account_id: str = ""
    name: str = ""

    def __str__(self) -> str:
        about = " in ".join(filter(None, [self.name, of_seat(self.seat) if self.seat else ""]))
        return f"{self.failure} The entry is about {about}." if about else str(self.failure)

    def as_json(self) -> dict[str, Any]:
        return asdict(self.failure) | {"seat": self.seat, "account_id": self.account_id, "name": self.name}


def section(title: str, items: Sequence[object]) -> Iterator[str]:
    yield f"{title}:" if items else f"{title}: none."
    yield from (f"  {item}" for item in items)


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "move"), counted(2, "move")
    ('1 move', '2 moves')
    """
    return f"{number} {noun}{'' if number == 1 else 's'}"
