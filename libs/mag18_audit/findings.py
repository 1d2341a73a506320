"""What a game's log says, once it has been judged."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

from mag18.words import of_seat
from mag18_audit.draws import Draws
from mag18_audit.senders import Person, Senders, Tally
from mag18_audit.signatures import Authorship
from mag18_audit.verdict import Verdict, section
from mag18_competition.narration import moment
from mag18_table.commands import CreateGame, Intervene, Role
from mag18_table.names import Names
from mag18_table.state import Table


@dataclass(frozen=True, slots=True)
class Remark:
    """An entry that an auditor should look at."""

    version: int
    time: datetime
    role: Role
    account_id: str
    text: str

    def __str__(self) -> str:
        return f"version {self.version}, {moment(self.time)}: {self.text}"

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"time": self.time.isoformat()}


@dataclass(frozen=True, slots=True)
class Result:
    """A bot's seat, or an empty one, has no account."""

    seat: int
    name: str
    account_id: str
    score: int
    place: int
    conceded: bool

    def __str__(self) -> str:
        seat = "" if self.name.endswith(of_seat(self.seat)) else f" in {of_seat(self.seat)}"
        account = f" (account {self.account_id})" if self.account_id else ""
        return f"{self.place}. {self.name}{seat}{account}: {self.score} Ft{', conceded' if self.conceded else ''}"


@dataclass
class GameFindings:
    """`without_receipt` holds the entries in the name of `account_id` that no receipt of their own covers."""

    table: Table
    names: Names
    account_id: str | None
    roles: Counter[Role] = field(default_factory=Counter)
    interventions: list[Remark] = field(default_factory=list)
    without_receipt: list[Remark] = field(default_factory=list)
    creation: CreateGame | None = None
    endings: dict[int, tuple[Table, bytes]] = field(default_factory=dict)
    """The table and the hash at each version at which the game was over."""
    times: list[datetime] = field(default_factory=list)
    """Of each entry."""
    tournament_acts: dict[int, Intervene] = field(default_factory=dict)
    """By version."""
    senders: Senders = field(default_factory=Senders)
    verdict: Verdict = field(default_factory=Verdict)
    authorship: Authorship = field(default_factory=Authorship)
    draws: Draws = field(default_factory=Draws)

    @property
    def results(self) -> list[Result]:
        """In seating order, as the game stands."""
        table, names = self.table, self.names.of_seats(self.table)
        if table.game is None:
            return []
        return [
            Result(chair.seat, names.get(chair.seat, of_seat(chair.seat)), chair.account_id, score, place, chair.is_out)
            for chair, score, place in zip(table.chairs, table.game.state.scores, table.places, strict=True)
        ]

    @property
    def people(self) -> list[Person]:
        """Each seat's holders, and then the others who sent something. Seats are numbered as after the start."""
        names = self.names.of_seats(self.table)
        rows: dict[tuple[str, int | None], list[Tally]] = {}
        holders: dict[tuple[str, int | None], str] = {
            (chair.account_id, chair.seat): names.get(chair.seat, "nobody") for chair in self.table.chairs
        }
        tallies = {holder: Tally() for holder in holders} | self.senders.tallies()
        seats = {account_id: seat for account_id, seat in reversed(tallies) if seat}
        for (account_id, seat), tally in tallies.items():
            rows.setdefault((account_id, seat or seats.get(account_id)), []).append(tally)
        people = []
        for (account_id, seat), own in rows.items():
            name = holders.get((account_id, seat)) or (self.names.of_account(account_id) if account_id else "a bot")
            people.append(Person("seat", seat, name, account_id, Tally.total(own)))
        return sorted(people, key=lambda person: (person.number is None, person.number))

    @property
    def copied_moves(self) -> int:
        """The entries of a copy are its creation, its start and its moves."""
        return max(self.roles[Role.COPY] - 2, 0)

    def describe(self) -> Iterator[str]:
        table, rules = self.table, self.table.created.rules_version
        old_rules = f" with the old rules {', '.join(rules.old_rules)}" if rules.old_rules else ""
        yield f"Game {table.game_id} is {table.status}, at version {table.version}."
        yield f"Every entry is chained, signed, and legal under rules version {rules.number}{old_rules}."
        yield f"Entries by role: {', '.join(f'{role} {count}' for role, count in self.roles.most_common())}."
        if self.copied_moves:
            origin = table.created.origin
            fork = f"game {origin.forked_from} at version {origin.forked_at_version}"
            source = fork if origin.forked_from else "an imported file"
            yield f"Its first {self.copied_moves} moves were copied from {source}. Nothing here shows who made them."
        yield from section("Scores", sorted(self.results, key=lambda result: result.place))
        yield from section("Interventions and undos", self.interventions)
        yield from section("Seat by seat", self.people)
        if self.account_id is not None:
            name = self.names.of_account(self.account_id)
            yield from section(f"Entries in the name of {name} with no receipt of their own", self.without_receipt)

    def as_json(self) -> dict[str, Any]:
        table = self.table
        found = {
            "kind": "game",
            "log_id": table.game_id,
            "version": table.version,
            "status": table.status,
            "rules_version": asdict(table.created.rules_version),
            "origin": asdict(table.created.origin),
            "copied_moves": self.copied_moves,
            "roles": dict(self.roles),
            "results": [asdict(result) for result in self.results],
            "interventions": [remark.as_json() for remark in self.interventions],
            "unsigned_moves": self.senders.total.unsigned_moves,
            "seats": [person.as_json() for person in self.people],
            **self.authorship.as_json(),
            **self.draws.as_json(self.senders.signed),
            **asdict(self.verdict),
        }
        if self.account_id is not None:
            found["without_receipt"] = [remark.as_json() for remark in self.without_receipt]
        return found
