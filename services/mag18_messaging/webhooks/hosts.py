"""Where a webhook may point, and the other settings. Its URL is a secret, never shown or logged."""

import httpx
from pydantic import Field, field_validator

from mag18.refusal import Kind, Refusal, Refused, refusal
from mag18_api.convert import MalformedField
from mag18_runtime.settings import EnvironmentSettings

MAX_URL_CHARS = 500


class WebhookSettings(EnvironmentSettings):
    webhook_hosts: str = ""
    webhook_delay_seconds: float = Field(5, ge=0)
    webhook_timeout_seconds: float = Field(5, gt=0)
    webhook_retry_seconds: float = Field(5, gt=0, le=3600)
    webhooks_per_minute: int = Field(20, ge=1)
    json_webhooks_per_minute: int = Field(1200, ge=1)

    @property
    def hosts(self) -> list[str]:
        """Each as `host_of` gives it."""
        return [host for listed in _listed(self.webhook_hosts) if (host := host_of(listed))]

    @field_validator("webhook_hosts")
    @classmethod
    def _only_hosts(cls, text: str) -> str:
        if not all(host_of(listed) and httpx.URL(listed).raw_path == b"/" for listed in _listed(text)):
            raise ValueError("give hosts with no path, such as discord.com or http://chat.example:8065")
        return text


def _listed(text: str) -> list[str]:
    return [host if "://" in host else f"https://{host}" for host in text.replace(",", " ").split()]


def host_of(url: str) -> str | None:
    """Where a URL leads: its host, with the scheme and the port unless they are those of ordinary HTTPS.

    >>> host_of("https://Discord.com:443/api/webhooks/1"), host_of("http://chat.example:8065/hooks/1")
    ('discord.com', 'http://chat.example:8065')
    """
    try:
        parsed = httpx.URL(url)
    except (httpx.InvalidURL, UnicodeError):
        return None
    if parsed.scheme not in ("http", "https") or not parsed.raw_host or parsed.userinfo:
        return None
    return f"{parsed.scheme}://{parsed.netloc.decode()}".removeprefix("https://")


@refusal(Kind.INVALID_ARGUMENT)
class WebhookHostNotAllowed(Refusal):
    """A webhook must post to one of these hosts: {allowed_hosts}."""

    allowed_hosts: tuple[str, ...]


@refusal()
class WebhooksAreOff(Refusal):
    """The operator of this server allows no webhooks."""


def allowed_host(url: str, hosts: list[str], field: str) -> str:
    """The host of a URL that a webhook may have."""
    if not hosts:
        raise Refused(WebhooksAreOff())
    if len(url) > MAX_URL_CHARS or not (host := host_of(url)):
        raise Refused(MalformedField(field, f"a web address of at most {MAX_URL_CHARS} characters, with no user name"))
    if host not in hosts:
        raise Refused(WebhookHostNotAllowed(tuple(hosts)))
    return host
