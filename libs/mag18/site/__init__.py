"""Games to and from 18xx.games, "the site".

`docs/18xx-games.md` describes its files, in numbered sections that are cited here as "format, section 4".
"""

from mag18.site.exporting import Export, write_export
from mag18.site.file import MAX_ACTIONS, MAX_BYTES, MAX_NESTING
from mag18.site.importing import Import, Player, read_export
from mag18.site.writer import Problem

__all__ = [
    "MAX_ACTIONS",
    "MAX_BYTES",
    "MAX_NESTING",
    "Export",
    "Import",
    "Player",
    "Problem",
    "read_export",
    "write_export",
]
