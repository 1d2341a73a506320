"""Who may do what."""

from enum import StrEnum, auto

from mag18.refusal import Refused
from mag18_competition import commands as c
from mag18_competition.events import TournamentRecord
from mag18_competition.refusals import TournamentRoleNeeded
from mag18_competition.state import Tournament
from mag18_table.commands import Actor, Role

BACKEND = Actor(Role.TOURNAMENT)
FOR_THE_ORGANISER = (
    c.EnterPlayers
    | c.ReissueEntryCode
    | c.AdvanceTournament
    | c.SetTournamentReferees
    | c.AbandonTournament
    | c.ChangeTournamentSettings
    | c.EditEntry
    | c.UnclaimEntry
    | c.ApproveEntrant
    | c.RemoveEntrant
    | c.TakeBackRound
    | c.ReseatRound
    | c.FinishTournament
    | c.ResumeTournament
)


class TournamentRole(StrEnum):
    PLAYER = auto()
    """Anybody with an account."""
    REFEREE = auto()
    ORGANISER = auto()
    BACKEND = auto()


def role_needed(state: Tournament | None, command: c.Command, account_id: str) -> TournamentRole:
    """The role in which an account would be sending `command`."""
    match command:
        case (
            c.RecordTableResult()
            | c.RecordTableReopened()
            | c.RecordGameRefusal()
            | c.FireTournamentDeadline()
            | c.RecordRatings()
        ):
            return TournamentRole.BACKEND
        case c.CreateTournament() | c.RegisterEntrant() | c.ClaimEntry():
            return TournamentRole.PLAYER
        case c.CheckInEntrant(number) | c.WithdrawEntrant(number) if _entrant_number(state, account_id) == number:
            return TournamentRole.PLAYER
    return TournamentRole.ORGANISER if isinstance(command, FOR_THE_ORGANISER) else TournamentRole.REFEREE


def check_role(state: Tournament | None, actor: Actor, role: TournamentRole) -> None:
    """The organiser is a referee too, and an admin is both."""
    if role is TournamentRole.BACKEND:
        allowed = actor == BACKEND
    else:
        allowed = bool(actor.account_id) and (actor.role is Role.ADMIN or _holds(state, actor.account_id, role))
    if not allowed:
        raise Refused(TournamentRoleNeeded(role))


def actor_for(state: Tournament | None, role: TournamentRole, account_id: str, is_admin: bool = False) -> Actor:
    """How the log names an account that acts in a role, or else raise `Refused`. An admin is one only if need be."""
    if is_admin and not _holds(state, account_id, role):
        actor = Actor(Role.ADMIN, account_id)
    else:
        actor = Actor(Role.PLAYER if role is TournamentRole.PLAYER else Role.REFEREE, account_id)
    check_role(state, actor, role)
    return actor


def must_sign(state: Tournament | None, record: TournamentRecord) -> bool:
    """Whether the sender of the record that follows must have signed it. An organiser or a referee need not."""
    return state is not None and state.settings.game.require_signatures and record.role is Role.PLAYER


def is_member(state: Tournament, account_id: str) -> bool:
    """Entrants and referees may take the log away to audit it, read its reasons, and see a private tournament."""
    entrant = state.entrant_of(account_id)
    return account_id in state.game_referees or (entrant is not None and not entrant.pending)


def may_follow(state: Tournament, account_id: str, is_admin: bool = False) -> bool:
    return not state.settings.game.private or is_admin or is_member(state, account_id)


def _holds(state: Tournament | None, account_id: str, role: TournamentRole) -> bool:
    if role is TournamentRole.PLAYER or state is None:
        return role is TournamentRole.PLAYER
    return account_id in (state.game_referees if role is TournamentRole.REFEREE else [state.organiser])


def _entrant_number(state: Tournament | None, account_id: str) -> int | None:
    entrant = state.entrant_of(account_id) if state else None
    return entrant.number if entrant else None
