"""What a handle may be: a name in any script, which cannot hide anything or pass for markup."""

import re
import unicodedata

from mag18.refusal import Refused
from mag18_accounts.refusals import BadHandle, HandleMixesAlphabets
from mag18_shared.account import tidy_handle
from mag18_shared.directory import MAX_TYPED_HANDLE_CHARS

SHORTEST, LONGEST = 2, 32

_LOOKALIKE_ALPHABETS = {"LATIN", "GREEK", "CYRILLIC"}
_INVISIBLE = re.compile("FILLER|VARIATION SELECTOR|GRAPHEME JOINER|VOWEL INHERENT")


def checked_handle(typed: str) -> str:
    """The handle as it will be shown."""
    handle = tidy_handle(typed) if len(typed) <= MAX_TYPED_HANDLE_CHARS else ""
    if not (SHORTEST <= len(handle) <= LONGEST and handle[0].isalnum() and all(map(_is_allowed, handle))):
        raise Refused(BadHandle(SHORTEST, LONGEST))
    if len({unicodedata.name(each, "").partition(" ")[0] for each in handle} & _LOOKALIKE_ALPHABETS) > 1:
        raise Refused(HandleMixesAlphabets())
    return handle


def _is_allowed(character: str) -> bool:
    is_writing = character.isalnum() or unicodedata.category(character) in ("Mn", "Mc")
    return character in " ._-'" or (is_writing and not _INVISIBLE.search(unicodedata.name(character, "")))
