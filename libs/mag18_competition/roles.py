"""Who may do what."""

from dataclasses import dataclass
from enum import StrEnum, auto

from mag18_competition import commands as c
from mag18_competition.state import Tournament


@dataclass(frozen=True)
class Actor:
    """Whoever sends a command: an account, or else the backend itself."""

    account_id: str | None
    is_admin: bool = False


BACKEND = Actor(None)


class TournamentRole(StrEnum):
    PLAYER = auto()
    """Anybody with an account."""
    REFEREE = auto()
    ORGANISER = auto()
    BACKEND = auto()


def role_needed(state: Tournament | None, command: c.Command, actor: Actor) -> TournamentRole:
    """The role in which `actor` would be sending `command`."""
    match command:
        case c.RecordTableResult() | c.FireTournamentDeadline():
            return TournamentRole.BACKEND
        case c.CreateTournament() | c.RegisterEntrant() | c.ClaimEntry():
            return TournamentRole.PLAYER
        case c.CheckInEntrant(number) | c.WithdrawEntrant(number) if _entrant_number(state, actor) == number:
            return TournamentRole.PLAYER
        case (
            c.EnterPlayers()
            | c.ReissueEntryCode()
            | c.AdvanceTournament()
            | c.SetTournamentReferees()
            | c.AbandonTournament()
        ):
            return TournamentRole.ORGANISER
    return TournamentRole.REFEREE


def has_role(state: Tournament | None, actor: Actor, role: TournamentRole) -> bool:
    """The organiser is a referee too, and an admin is both."""
    if actor.account_id is None or role is TournamentRole.BACKEND:
        return actor.account_id is None and role is TournamentRole.BACKEND
    if role is TournamentRole.PLAYER or actor.is_admin:
        return True
    if state is None:
        return False
    return actor.account_id in (state.game_referees if role is TournamentRole.REFEREE else [state.organiser])


def may_export(state: Tournament, actor: Actor) -> bool:
    """Entrants and referees may take the log away to audit it."""
    return has_role(state, actor, TournamentRole.REFEREE) or _entrant_number(state, actor) is not None


def may_follow(state: Tournament, actor: Actor) -> bool:
    """Whether `actor` may see the standings and tables."""
    return not state.settings.game.private or may_export(state, actor)


def _entrant_number(state: Tournament | None, actor: Actor) -> int | None:
    entrant = state.entrant_of(actor.account_id) if state and actor.account_id else None
    return entrant.number if entrant else None
