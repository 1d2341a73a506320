"""Who may use a supporter, and when (rule 17.5). GSvS, DDSG and KK act through the moves that they change."""

from collections.abc import Iterator

from mag18.components import SUPPORTERS
from mag18.events import Event, SupporterUsed, TerrainTokenActivated, Transferred
from mag18.moves import Move, UseSupporter
from mag18.refusal import Refusal
from mag18.refusals import (
    SupporterAlreadyUsed,
    SupporterCannotDoThat,
    SupporterNotHeld,
    SupporterOnlyForMinors,
    TrainNotOwned,
    WrongStep,
)
from mag18.state import State
from mag18.words import BANK, Purpose, Step, Supporter

USED_ALONE = (Supporter.FJ, Supporter.SMFVR, Supporter.MA)


def at_hand(state: State, supporter: Supporter) -> bool:
    """Whether the player to act holds the supporter and has not used it in this operating round."""
    held = supporter in state.supporters and state.supporters[supporter] == state.to_act
    return held and supporter not in state.operating.supporters_used


def choices(state: State, supporter: Supporter) -> tuple[Supporter | None, ...]:
    """The values worth trying for the `supporter` of a move that this one can change."""
    return (None, supporter) if at_hand(state, supporter) else (None,)


def may_help(state: State, supporter: Supporter | None, *suitable: Supporter) -> Refusal | None:
    """A supporter does only its own job, once in an operating round, for one of its holder's minors."""
    if supporter is None:
        return None
    if not state.minor_is_operating:
        return SupporterOnlyForMinors()
    if state.supporters.get(supporter) != state.seat:
        return SupporterNotHeld(supporter)
    if supporter in state.operating.supporters_used:
        return SupporterAlreadyUsed(supporter)
    return None if supporter in suitable else cannot_do_that(supporter)


def cannot_do_that(supporter: Supporter) -> Refusal:
    return SupporterCannotDoThat(supporter, SUPPORTERS[supporter].effect)


def record_use(state: State, supporter: Supporter | None) -> Iterator[Event]:
    if supporter:
        yield SupporterUsed(supporter, state.minor.number)


def candidates(state: State) -> Iterator[Move]:
    if state.supporters and state.minor_is_operating:
        yield UseSupporter(Supporter.FJ)
        yield UseSupporter(Supporter.SMFVR)
        yield from (UseSupporter(Supporter.MA, train) for train in dict.fromkeys(state.minor.trains))


def use_is_allowed(state: State, move: UseSupporter) -> Refusal | None:
    """FJ needs the track step, and MA names one of the minor's trains."""
    if refusal := may_help(state, move.supporter, *USED_ALONE):
        return refusal
    if (move.train is not None) != (move.supporter == Supporter.MA):
        return cannot_do_that(move.supporter)
    if move.train is not None and move.train not in state.minor.trains:
        return TrainNotOwned(state.minor.number, move.train)
    if move.supporter == Supporter.FJ and state.step and state.step is not Step.TRACK:
        return WrongStep(state.step, Step.TRACK)
    return None


def use(state: State, move: UseSupporter) -> Iterator[Event]:
    minor = state.minor
    yield SupporterUsed(move.supporter, minor.number, move.train)
    if move.supporter == Supporter.FJ:
        yield TerrainTokenActivated(minor.number, spent=False)
    if gift := SUPPORTERS[move.supporter].amount:
        yield Transferred(BANK, minor.company, gift, Purpose.SUPPORTER)
