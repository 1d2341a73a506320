import pytest

from mag18 import Step
from tests.support.scribe import Scribe


@pytest.fixture(scope="session")
def _before_a_run():
    return Scribe().start().play_until(lambda game: game.state.step is Step.RUN and game.best_run().total > 0)


@pytest.fixture
def before_a_run(_before_a_run):
    """An honest log, up to the first run that earns something."""
    return _before_a_run.branch()


@pytest.fixture
def scribe():
    """An honest log of ten entries: the creation, two joins, the start and six picks."""
    return Scribe().start().play_until(lambda game: len(game.history) == 6)
