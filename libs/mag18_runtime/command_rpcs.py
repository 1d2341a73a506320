"""An RPC that is named for a command sends that command, and needs no method of its own."""

from collections.abc import Awaitable, Callable
from types import ModuleType
from typing import Any, get_args

from mag18_runtime.callers import Caller, Scope, needs

Send = Callable[[Any, Any, Any, Caller], Awaitable[object]]
"""A servicer's method that takes a kind of command, a request and a caller, and gives the answer's `result`."""


def add_command_rpcs(
    servicer: type, messages: ModuleType, commands: object, send: Send, scope_of: Callable[[type], Scope]
) -> None:
    """Add a method for each of a union of commands that has a request among the messages, and no method yet."""

    def add(kind: type) -> None:
        response = getattr(messages, f"{kind.__name__}Response")

        @needs(scope_of(kind))
        async def handle(self: object, request: Any, caller: Caller) -> Any:
            return response(result=await send(self, kind, request, caller))

        setattr(servicer, kind.__name__, handle)

    for kind in get_args(commands):
        if hasattr(messages, f"{kind.__name__}Request") and not hasattr(servicer, kind.__name__):
            add(kind)
