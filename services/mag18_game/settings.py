"""The game service's own settings. docs/settings.md describes each."""

from pydantic import Field

from mag18_runtime.settings import EnvironmentSettings


class GameSettings(EnvironmentSettings):
    games_per_day: int = Field(2_000, ge=1)
    outage_seconds: float = Field(5, ge=2)
    best_run_wait_seconds: float = Field(10, gt=0)
