"""Where the key that signs the logs comes from. It is never in Redis."""

import secrets
from typing import TYPE_CHECKING

from mag18_runtime.data_folder import DataFolder, write_private
from mag18_runtime.settings import CannotStart, Settings

if TYPE_CHECKING:
    from mag18_store.chain import Signer

KEY_BYTES = 32


def key_in(folder: DataFolder) -> str:
    """A data folder's key, which is made when first needed."""
    if not folder.signing_key.exists():
        write_private(folder.signing_key, secrets.token_hex(KEY_BYTES))
    return folder.signing_key.read_text().strip()


def load_signer(settings: Settings) -> "Signer":
    from mag18_store.chain import Signer

    if settings.signing_key:
        key = settings.signing_key.get_secret_value()
    elif settings.redis_url:  # Replicas would each invent their own.
        raise CannotStart("With MAG18_REDIS_URL, set MAG18_SIGNING_KEY too, as from `openssl rand -hex 32`.")
    else:
        key = key_in(DataFolder(settings.data_dir))
    try:
        return Signer(bytes.fromhex(key))
    except ValueError:
        raise CannotStart(f"The signing key must be {2 * KEY_BYTES} hexadecimal digits.") from None
