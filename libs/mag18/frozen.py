"""Changing a frozen value by making a new one."""

from typing import TYPE_CHECKING

__all__ = ["replace"]

if TYPE_CHECKING:
    from dataclasses import replace
else:

    def replace(value, /, **changes):  # noqa: ANN001, ANN003, ANN201
        """`dataclasses.replace` for a dataclass without slots, skipping `__init__`.

        Every event copies the state, and the standard function would take most of a replay's time.
        """
        changed = object.__new__(value.__class__)
        object.__setattr__(changed, "__dict__", value.__dict__ | changes)
        return changed
