"""Nobody both plays in a rated tournament and rules on it, since nearly every ruling can move a rating."""

from mag18.refusal import Refused
from mag18_competition.state import Tournament
from mag18_table.commands import Actor, Role
from mag18_table.refusals import RefereeIsPlaying


def check_impartial(before: Tournament, after: Tournament, actor: Actor) -> None:
    """`after` is what the actor's command would make of the tournament. An admin rules without being named."""
    if actor.role is Role.TOURNAMENT:
        return
    rules = actor.role in (Role.REFEREE, Role.ADMIN)
    players = _rated_players(after)
    if not players.isdisjoint(after.game_referees) or (rules and actor.account_id in players | _rated_players(before)):
        raise Refused(RefereeIsPlaying())


def check_may_rule_at_tables(state: Tournament, account_id: str) -> None:
    """A game knows only its own players, but a ruling at any table moves every entrant's place."""
    if account_id in _rated_players(state):
        raise Refused(RefereeIsPlaying())


def _rated_players(state: Tournament) -> set[str | None]:
    """Whoever has sat in a rated game stays one of them, whatever becomes of their entry or of the setting."""
    games = [game for game in state.games if game.settings.rated]
    if not (games or state.settings.game.rated):
        return set()
    return {each.account_id for each in state.entrants} | {each.account_id for game in games for each in game.holders}
