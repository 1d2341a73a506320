"""Phases (section 14)."""

from collections.abc import Iterator

from mag18.components import CONSTANTS
from mag18.events import Event, OperatingRoundEnded, PhaseChanged
from mag18.state import State
from mag18.words import Reason


def advance(state: State, reason: Reason) -> Iterator[PhaseChanged]:
    """Begin the next phase, if there is one. The last leaves one stock round and its set to play (rule 15.1)."""
    phases = list(state.edition.phases)
    later = phases[phases.index(state.phase) + 1 :]
    if later:
        sets_left = state.edition.sets_after_forced_last_phase if reason is Reason.IDLE_ROUNDS else 1
        yield PhaseChanged(later[0], reason, last_turn=state.turn + sets_left if len(later) == 1 else None)


def count_idle_round(state: State) -> Iterator[Event]:
    """Three operating rounds in a row with no new train force the next phase (rule 14.3)."""
    idle_rounds = 0 if state.operating.train_bought else state.idle_rounds + 1
    forced = idle_rounds == CONSTANTS.idle_rounds_to_force_phase
    yield OperatingRoundEnded(0 if forced else idle_rounds)
    if forced:
        yield from advance(state, Reason.IDLE_ROUNDS)
