import pytest

from tests.support.services import hosted

PASSWORD = "Széchenyi 1846"


@pytest.fixture
async def backend(store, redis_url):
    async with hosted(redis_url, password_attempts=3) as backend:
        yield backend


@pytest.fixture
async def ada(backend):
    return await backend.new_player("Ada", password=PASSWORD)
