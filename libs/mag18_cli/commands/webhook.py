"""`mag18 webhook`."""

from typing import Annotated

import typer

from mag18_api.event_kinds import word_for
from mag18_api.v1.inbox_service_pb2 import Webhook
from mag18_cli import describing
from mag18_cli.output import print_table
from mag18_cli.remote import ServerOption, TokenOption, ask
from mag18_client.webhooks import STYLES, Style

app = typer.Typer(help="Have events posted to a chat, or to a program of yours.")

WebhookId = Annotated[str, typer.Argument(metavar="ID")]


@app.command()
def add(
    url: Annotated[str, typer.Option(prompt="URL", hide_input=True, help="It is a secret, so best typed when asked.")],
    style: Annotated[Style, typer.Option(help="Signed events, or lines of chat.")] = "json",
    player: Annotated[str | None, typer.Option(metavar="HANDLE", help="Follow a player. By default, you.")] = None,
    game: Annotated[str | None, typer.Option(metavar="ID", help="Follow a game.")] = None,
    tournament: Annotated[str | None, typer.Option(metavar="ID", help="Follow a tournament and its games.")] = None,
    kinds: Annotated[list[str] | None, typer.Option("--kind", metavar="KIND", help="Only this. Repeat it.")] = None,
    mention_others: Annotated[bool, typer.Option("--mention-others", help="Mention players who asked.")] = False,
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Add a webhook, and print its id and, for JSON, its secret, which is not shown again."""
    if [player, game, tournament].count(None) < 2:
        raise typer.BadParameter("Give only one of --player, --game and --tournament.")
    created = ask(
        server,
        token,
        lambda client: client.webhooks.create(
            url,
            style,
            account_id=player,
            game_id=game,
            tournament_id=tournament,
            kinds=kinds or (),
            mention_others=mention_others,
        ),
    )
    print(f"{created.webhook.webhook_id} {created.secret}".strip())


@app.command("list")
def list_webhooks(server: ServerOption = None, token: TokenOption = None) -> None:
    """List your webhooks."""
    listed = ask(server, token, lambda client: client.webhooks.list())
    if listed.webhooks:
        print_table(("Webhook", "Host", "Style", "Follows", "Kinds", "State"), map(_row, listed.webhooks))
    print(f"Allowed hosts: {', '.join(listed.allowed_hosts) or 'none'}.")


@app.command()
def log(webhook_id: WebhookId, server: ServerOption = None, token: TokenOption = None) -> None:
    """Show a webhook's latest attempts."""
    found = ask(server, token, lambda client: client.webhooks.deliveries(webhook_id))
    rows = (
        (
            describing.when(each.time),
            each.event_id,
            each.attempt,
            each.failure or "Delivered.",
            describing.when(each.retry_at) if each.HasField("retry_at") else "",
        )
        for each in found.deliveries
    )
    print_table(("Time (UTC)", "Event", "Attempt", "Outcome", "Next attempt"), rows)
    print(f"Waiting: {found.waiting}.")


@app.command()
def delete(webhook_id: WebhookId, server: ServerOption = None, token: TokenOption = None) -> None:
    """Delete a webhook."""
    ask(server, token, lambda client: client.webhooks.deliveries(webhook_id))  # So that a mistyped id is refused.
    ask(server, token, lambda client: client.webhooks.delete(webhook_id))


@app.command()
def mention(
    discord: Annotated[str, typer.Option(metavar="USER_ID", help="Your id in Discord.")] = "",
    slack: Annotated[str, typer.Option(metavar="MEMBER_ID", help="Your id in Slack.")] = "",
    server: ServerOption = None,
    token: TokenOption = None,
) -> None:
    """Have chat messages mention you in these services, and in no other."""
    ask(server, token, lambda client: client.webhooks.set_mentions(discord_user_id=discord, slack_user_id=slack))


def _row(hook: Webhook) -> tuple[str, ...]:
    style = next(name for name, value in STYLES.items() if value == hook.style)
    follows = " ".join(f"{field.name.removesuffix('_id')} {value}" for field, value in hook.subject.ListFields())
    state = f"Stopped. {hook.stopped}" if hook.stopped else hook.failure or "Active."
    return hook.webhook_id, hook.host, style, follows, ", ".join(map(word_for, hook.kinds)) or "all", state
