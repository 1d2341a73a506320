"""A tournament's rules: entry, seating, scoring and standings. Pure: time and chance are arguments.

`decide` judges one of the `commands` and gives `events`, or raises one of the `refusals`.
`evolve` gives the `Tournament` after an event. `view` is what followers see of it, `sheets` and `narration` put
that for people, and `games` with `instructions` joins a table to its game.
"""

from mag18_competition import commands, events, refusals
from mag18_competition.decider import decide
from mag18_competition.evolution import evolve, fold
from mag18_competition.roles import BACKEND
from mag18_competition.settings import TournamentSettings
from mag18_competition.state import Tournament

__all__ = [
    "BACKEND",
    "Tournament",
    "TournamentSettings",
    "commands",
    "decide",
    "events",
    "evolve",
    "fold",
    "refusals",
]
