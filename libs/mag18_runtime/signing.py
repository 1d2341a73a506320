"""Where the key that signs the logs comes from. It is never in Redis."""

from mag18.refusal import Refused
from mag18_runtime.data_folder import DataFolder, write_private
from mag18_runtime.settings import CannotStart, Settings
from mag18_store.signing import PRIVATE_PREFIX, PrivateKey

_FORMAT = f'"{PRIVATE_PREFIX}" and 64 hexadecimal digits, as from `openssl rand -hex 32`'


def key_in(folder: DataFolder) -> str:
    """A data folder's key, which is made when first needed."""
    if not folder.signing_key.exists():
        write_private(folder.signing_key, PrivateKey.generate().to_text())
    return folder.signing_key.read_text().strip()


def load_signer(settings: Settings) -> PrivateKey:
    if settings.signing_key:
        key = settings.signing_key.get_secret_value()
    elif settings.redis_url:  # Replicas would each invent their own.
        raise CannotStart(f"With MAG18_REDIS_URL, set MAG18_SIGNING_KEY too: {_FORMAT}.")
    else:
        key = key_in(DataFolder(settings.data_dir))
    try:
        return PrivateKey.from_text(key)
    except Refused:
        raise CannotStart(f"The signing key must be {_FORMAT}.") from None
