"""`client.webhooks`: the feed's events, posted to a host that the operator allows."""

from collections.abc import Iterable
from typing import Literal

from mag18_api.event_kinds import event_kinds
from mag18_api.v1 import inbox_service_pb2 as inbox_pb
from mag18_api.v1 import webhook_service_pb2 as pb
from mag18_client.connection import Connection

Style = Literal["json", "discord", "slack"]

STYLES = {
    "json": inbox_pb.WEBHOOK_STYLE_JSON,
    "discord": inbox_pb.WEBHOOK_STYLE_DISCORD,
    "slack": inbox_pb.WEBHOOK_STYLE_SLACK,
}


class Webhooks:
    def __init__(self, connection: Connection) -> None:
        self._call = connection.call

    async def create(
        self,
        url: str,
        style: Style = "json",
        *,
        account_id: str | None = None,
        game_id: str | None = None,
        tournament_id: str | None = None,
        kinds: Iterable[str] = (),
        mention_others: bool = False,
        request_id: str = "",
    ) -> pb.CreateWebhookResponse:
        """Name one subject, or none for your own account. Keep the answer's `secret`: it is not shown again."""
        named = {"account_id": account_id, "game_id": game_id, "tournament_id": tournament_id}
        if len(subject := {name: value for name, value in named.items() if value is not None}) > 1:
            raise ValueError("A webhook follows one account, game or tournament.")
        request = pb.CreateWebhookRequest(
            url=url,
            style=STYLES.get(style, inbox_pb.WEBHOOK_STYLE_UNSPECIFIED),
            subject=inbox_pb.WebhookSubject(**subject),
            kinds=event_kinds(kinds),
            mention_others=mention_others,
            request_id=request_id,
        )
        return await self._call(request, pb.CreateWebhookResponse)

    async def list(self) -> pb.ListWebhooksResponse:
        """Your webhooks, how you are mentioned, and the hosts that are allowed."""
        return await self._call(pb.ListWebhooksRequest(), pb.ListWebhooksResponse)

    async def delete(self, webhook_id: str) -> None:
        await self._call(pb.DeleteWebhookRequest(webhook_id=webhook_id), pb.DeleteWebhookResponse)

    async def deliveries(self, webhook_id: str) -> pb.ListDeliveriesResponse:
        """The latest 100 attempts, which are all that are kept, and how many events wait."""
        request = pb.ListDeliveriesRequest(webhook_id=webhook_id, page_size=100)
        return await self._call(request, pb.ListDeliveriesResponse)

    async def set_mentions(self, *, discord_user_id: str = "", slack_user_id: str = "") -> None:
        """Have chat messages mention you. With no id, they only name you."""
        mentions = pb.Mentions(discord_user_id=discord_user_id, slack_user_id=slack_user_id)
        await self._call(pb.SetMentionsRequest(mentions=mentions), pb.SetMentionsResponse)
