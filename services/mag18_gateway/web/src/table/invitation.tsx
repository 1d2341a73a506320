// The link that gives an open seat to whoever has it: what its host sees, and what a guest does.
import type { GameSummary } from "mag18-client";
import { Action } from "../kit/action";
import { api } from "../kit/api";
import { Field } from "../kit/fields";
import { useLoad } from "../kit/load";
import { useTitle } from "../kit/page";
import { gamePath, navigate } from "../kit/router";
import { isMe } from "../kit/session";
import { Command } from "./command";
import type { Game } from "./game";
import { zoneFor } from "./people";
import { Terms } from "./terms";

/** A public table's own address will do. */
export function InvitationLink({ game }: { game: Game }) {
  const { settings, host } = game.head;
  if (!settings?.private) return <LinkField link={location.origin + gamePath(game.id)} />;
  return isMe(host) ? <SecretLink game={game} /> : null;
}

function SecretLink({ game }: { game: Game }) {
  const { version, hasInvitationLink } = game.head;
  const { value } = useLoad((options) => api.getInvitationLink({ gameId: game.id }, options), [version]);
  const set = (off: boolean) => () => api.setInvitationLink({ gameId: game.id, off });
  if (!hasInvitationLink)
    return (
      <Command game={game} send={set(false)}>
        Make an invitation link
      </Command>
    );
  const text = "The link that you have given out stops working.";
  return (
    <>
      {value?.link && <LinkField link={`${location.origin}${gamePath(game.id)}#invitation=${value.link.secret}`} />}
      <div class="row">
        <Command
          game={game}
          class="small"
          send={set(false)}
          confirm={{ title: "Make a new link?", text, yes: "Make it" }}
        >
          New link
        </Command>
        <Command
          game={game}
          class="small"
          send={set(true)}
          confirm={{ title: "Turn the link off?", text, yes: "Turn it off" }}
        >
          No link
        </Command>
      </div>
    </>
  );
}

function LinkField({ link }: { link: string }) {
  return (
    <Field label="Anyone with this link can take a seat">
      <input readOnly value={link} onFocus={(event) => event.currentTarget.select()} />
    </Field>
  );
}

/** Who plays and on what terms, before the guest sits down. */
export function Invited({ game, linkSecret }: { game: GameSummary; linkSecret: string }) {
  const { gameId, title, host, seats } = game;
  useTitle("An invitation");

  async function join() {
    await api.joinGame({ gameId, linkSecret, timeZone: zoneFor(game.settings) });
    navigate(gamePath(gameId), { replace: true });
  }

  return (
    <section class="card alone">
      <h1>
        <bdi>{host?.handle}</bdi> invites you to <bdi>{title || "a game"}</bdi>
      </h1>
      <ol class="seating">
        {seats.map(({ seat, name, holder, bot, invited }) => (
          <li key={seat}>
            <span class="seat">{seat}</span>
            {holder || bot ? <bdi>{name}</bdi> : <span class="hint">{invited ? "Kept" : "Open"}</span>}
          </li>
        ))}
      </ol>
      <Terms view={game} />
      <Action class="primary" run={join}>
        Take a seat
      </Action>
    </section>
  );
}
