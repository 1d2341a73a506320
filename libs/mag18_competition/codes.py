"""The one-time codes with which players claim their entries. Only their hashes are kept, outside the log."""

from base64 import b32encode
from hashlib import sha256
from textwrap import wrap

CODE_BYTES = 10


def spell_code(secret: bytes) -> str:
    """The code for `CODE_BYTES` random bytes.

    >>> spell_code(b"0123456789")
    'GAYT-EMZU-GU3D-OOBZ'
    """
    return "-".join(wrap(b32encode(secret).decode(), 4))


def hash_code(code: str) -> bytes:
    """The same however the code is typed: in either case, with or without dashes, with 0 for O or 1 for I."""
    return sha256(code.upper().translate(str.maketrans("018", "OIB", "- \t\r\n")).encode()).digest()
