"""Signed, chained logs in Redis, and what follows them. Knows nothing of 18Mag."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mag18_store.store import Store
else:

    def __getattr__(name: str) -> type:
        """Import Redis only for those who ask for it, which the offline verifier does not."""
        if name != "Store":
            raise AttributeError(name)
        from mag18_store.store import Store

        return Store


__all__ = ["Store"]
