"""Whether the times in a log are possible."""

from datetime import datetime, timedelta

from mag18_audit.case import Case
from mag18_audit.verdict import Verdict
from mag18_competition.narration import moment

CLOCK_SLACK = timedelta(minutes=5)
"""How far two machines' clocks may be apart."""


class Timeline:
    """A host whose clock ran ahead and was put back has honest entries that are dated after its file.

    Those are reported. But nobody may have run out of time that had not passed.
    """

    def __init__(self, case: Case, verdict: Verdict) -> None:
        self._case, self._verdict = case, verdict
        self._credited = timedelta(0)

    def credit(self, since: datetime, until: datetime) -> None:
        """A clock that jumps ahead looks like an outage, for which no player is charged."""
        self._credited += max(until - since, timedelta(0))

    def check_time_ran_out(self, version: int, time: datetime) -> None:
        if self._is_ahead(time, self._credited):
            raise self._case.fails(version, f"time runs out at {moment(time)}, but {self._horizon()}")

    def close(self) -> None:
        if ahead := [entry for entry in self._case.entries if self._is_ahead(entry.time)]:
            self._verdict.hosts_word.append(
                f"That a clock was wrong by accident. From version {ahead[0].version} on, the entries are dated up to "
                f"{moment(ahead[-1].time)}, but {self._horizon()}."
            )

    def _is_ahead(self, time: datetime, credited: timedelta = timedelta(0)) -> bool:
        return any(time - known - credited > CLOCK_SLACK for known in (self._case.made_at, self._case.now) if known)

    def _horizon(self) -> str:
        made_at, now = self._case.made_at, self._case.now
        assert made_at is not None
        return (
            f"this computer's clock says {moment(now)}"
            if now and now < made_at
            else f"the file is of {moment(made_at)}"
        )
