"""The order of the steps in a company's turn (rules 6.2 and 6.3)."""

from functools import cache

from mag18.events import StepEnded
from mag18.state import State
from mag18.words import Reason, Step

MINOR_STEPS = (Step.TRACK, Step.STATION, Step.SCRAP, Step.RUN, Step.BUY_TRAIN)
MAJOR_STEPS = (Step.STATION, Step.DIVIDEND)


def end_step(state: State, reason: Reason) -> StepEnded:
    """A step that is over never reopens."""
    return _step_ended(MINOR_STEPS if state.minor_is_operating else MAJOR_STEPS, state.step, reason)


@cache
def _step_ended(steps: tuple[Step, ...], step: Step, reason: Reason) -> StepEnded:
    return StepEnded(step, reason, next(iter(steps[steps.index(step) + 1 :]), None))
