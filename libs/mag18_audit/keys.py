"""Public keys as an auditor keeps them."""

import re

from mag18.refusal import Refused
from mag18_store.errors import MalformedKey
from mag18_store.signing import PUBLIC_PREFIX, PublicKey

_KEY = re.compile(rf"{PUBLIC_PREFIX}\w*", re.IGNORECASE)


def read_keys(text: str) -> list[PublicKey]:
    """Every key in a text, such as the output of `mag18 keys publish`, outside lines that start with #.

    A text with none is refused, since to trust no key is to accept any.
    """
    lines = [line for line in text.splitlines() if not line.lstrip().startswith("#")]
    keys = [PublicKey.from_text(word) for line in lines for word in _KEY.findall(line)]
    if not keys:
        raise Refused(MalformedKey(PUBLIC_PREFIX))
    return keys
