"""Who an entrant is. These details are checked here, and kept outside the log."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from mag18.refusal import Refused
from mag18_competition.limits import MAX_NAME_CHARS, MAX_RATING
from mag18_competition.refusals import EntrantNameTaken, FaultyPlayerDetail
from mag18_table.time_zones import read_time_zone

MAX_EMAIL_CHARS = 254
QUOTED_CHARS = 40
NOTHING = {"", "-", "–", "—", "?", "n/a", "#n/a", "na", "nan", "none", "null", "unrated", "unknown", "anonymous"}
UNRATED = {"nc", "n.c.", "nr", "unr", "not rated", "non classé"}
INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))


@dataclass(frozen=True)
class Player:
    name: str
    email: str = ""
    rating: float | None = None
    time_zone: str = ""

    @property
    def key(self) -> str:
        """What no two entrants may share. A family may share an email."""
        return self.name.casefold()


def read_player(name: str, email: str = "", rating: str = "", time_zone: str = "") -> Player:
    """A player from what somebody typed, or else raise `Refused`."""
    email, rating, time_zone = ("" if is_blank(text) else text for text in map(tidy, (email, rating, time_zone)))
    rating = "" if rating.casefold() in UNRATED else rating
    return Player(
        _name(tidy(name)),
        email and _email(email),
        _rating(rating) if rating else None,
        time_zone and _time_zone(time_zone),
    )


def check_newcomer(player: Player, entered: Iterable[Player]) -> None:
    if any(other.key == player.key for other in entered):
        raise Refused(EntrantNameTaken())


def is_blank(text: str) -> bool:
    return text.casefold() in NOTHING


def tidy(text: str) -> str:
    """One spelling for texts that look the same."""
    return " ".join(unicodedata.normalize("NFC", text.translate(INVISIBLE)).split())


def _fault(what: str, text: str, advice: str) -> Refused:
    return Refused(FaultyPlayerDetail(what, repr(text[:QUOTED_CHARS]), advice))


def _name(text: str) -> str:
    if not 1 <= len(text) <= MAX_NAME_CHARS:
        raise _fault("name", text, f"must have 1 to {MAX_NAME_CHARS} characters")
    if re.fullmatch(r"#(N/A|[A-Z/0]+[!?])", text):
        raise _fault("name", text, "is a spreadsheet's error")
    if re.search(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffd]", text):
        raise _fault("name", text, "holds a control character or a damaged letter")
    return text


def _email(text: str) -> str:
    if len(text) > MAX_EMAIL_CHARS or not (text.isprintable() and re.fullmatch(r"[^@ ]+@[^@ ,;]+", text)):
        raise _fault("email", text, "is not one address")
    return text


def _rating(text: str) -> float:
    """With a decimal point or comma, and thousands set apart in any way that leaves no doubt."""
    digits = re.sub(r"[ '’]", "", text).replace("−", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", digits):
        raise _fault("rating", text, "could be thousands or decimals: drop the separator, or add a decimal")
    digits = re.sub(r"([.,])(?=\d{3}(?!\1)[.,])", "", digits).replace(",", ".")
    if not re.fullmatch(r"[+-]?\d+(\.\d*)?([eE][+-]?\d\d?)?", digits) or abs(float(digits)) > MAX_RATING:
        raise _fault("rating", text, f"is not a number up to {MAX_RATING}")
    return float(digits)


def _time_zone(text: str) -> str:
    if zone := read_time_zone(text):
        return zone
    raise _fault("time zone", text, "is unknown: write it like Europe/Budapest, UTC+1 or UTC+05:30")
