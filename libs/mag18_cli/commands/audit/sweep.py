"""`mag18 audit sweep`."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from typing import TYPE_CHECKING

import typer

from mag18.refusal import Refused
from mag18_audit import read_audit_file, verify
from mag18_cli.commands.audit.evidence import KeyOption, trusted_keys
from mag18_cli.output import printable, progress
from mag18_cli.remote import ServerOption, TokenOption, ask
from mag18_store.signing import PublicKey

if TYPE_CHECKING:
    from mag18_client import Client

Log = tuple[str, str]
"""Its kind and its id."""


def sweep(keys: KeyOption = None, server: ServerOption = None, token: TokenOption = None) -> None:
    """As an admin, verify every log of a deployment, and compare its read models with a fresh rebuild."""
    trusted = trusted_keys(keys)

    async def calls(client: "Client") -> tuple[int, int, int]:
        logs = await client.exports.log_ids()
        bad_logs = await _report(_bad_logs(client, logs, trusted))
        return len(logs), len(bad_logs), len(await _report(_differences(client, but_for=set(bad_logs))))

    logs, bad_logs, differences = ask(server, token, calls)
    summary = f"Logs: {logs}. Logs that fail: {bad_logs}. Differences in read models: {differences}."
    if bad_logs or differences:
        raise typer.TyperException(summary)
    print(summary)
    if not trusted:
        print("No trusted key was given, so any key that the database holds was accepted. Pass yours with --key.")


async def _report(faults: AsyncIterator[tuple[Log, str]]) -> list[Log]:
    logs = []
    async for log, fault in faults:
        print(printable(fault), flush=True)
        logs.append(log)
    return logs


async def _bad_logs(
    client: "Client", logs: Sequence[Log], trusted: Sequence[PublicKey]
) -> AsyncIterator[tuple[Log, str]]:
    from mag18_client import ApiError

    with progress("Verifying logs", len(logs)) as advance:
        for kind, log_id in logs:
            try:
                file = read_audit_file(await client.exports.log(kind, log_id))
                await asyncio.to_thread(verify, file, trusted, alone=True)
            except Refused as refused:
                yield (kind, log_id), str(refused.refusal)
            except ApiError as error:
                if error.code == "ARCHIVED_LOG_DAMAGED":
                    yield (kind, log_id), str(error)
                elif error.code == "NO_SUCH_LOG":
                    yield (kind, log_id), f"The {kind} {log_id} is missing from its partition's index."
                else:
                    raise
            advance()


async def _differences(client: "Client", but_for: set[Log]) -> AsyncIterator[tuple[Log, str]]:
    """A log that fails is no measure of its read models, and has been reported."""
    with progress("Comparing read models") as advance:
        done = 0
        async for answer in client.views.check():
            for _ in range(done, done := answer.done):
                advance()
            for difference in answer.differences:
                kind = "game" if difference.game_id else "tournament"
                log_id = difference.game_id or difference.tournament_id
                if (kind, log_id) not in but_for:
                    about = f" of {kind} {log_id}" if log_id else ""
                    yield (kind, log_id), f"The read models{about} differ: {difference.description}"
