// Taking seats and filling the others: before the start, and in a copy or an import, which has begun already.
import { GameStatus, type SeatView } from "mag18-client";
import { type Fields, Form } from "../kit/action";
import { api } from "../kit/api";
import { Field, Select } from "../kit/fields";
import { logInPath, navigate } from "../kit/router";
import { isMe, session } from "../kit/session";
import { BOTS, counted, USUAL_BOT } from "../kit/words";
import { TitleField } from "../lobby/new-game";
import { Command, HeldAction } from "./command";
import type { Game } from "./game";
import { InvitationLink } from "./invitation";
import { accountIdOf, myself, zoneFor } from "./people";
import { Terms } from "./terms";

const isEmpty = (seat: SeatView) => !seat.holder && !seat.bot;
const isOpen = (seat: SeatView) => isEmpty(seat) && !seat.invited;

export function Seating({ game }: { game: Game }) {
  const { view } = game;
  const [isHost, isSeated] = [isMe(view.host), game.mySeats.length > 0];
  const invitation = view.seats.find((seat) => isMe(seat.invited));
  const hasOpenSeat = view.seats.some(isOpen);
  const seated = view.seats.filter((seat) => !isEmpty(seat)).length;
  const isFull = seated === view.seats.length;
  const mayStartShort = isHost && !isFull && view.minPlayers > 0 && seated >= view.minPlayers;
  const startingShort = {
    title: `Start with ${counted(seated, "player")}?`,
    text: "The empty seats go, and so do any invitations to them.",
    yes: "Start now",
  };
  const callingOff = {
    title: "Call this game off?",
    text: "The table closes for everyone, and cannot be opened again.",
    yes: "Call the game off",
  };
  return (
    <>
      <h2>{isFull ? "Everyone is here" : "Waiting for players"}</h2>
      {invitation && <Inviter seat={invitation} />}
      <Terms view={view} />
      <Places game={game} seats={view.seats} />
      <div class="stack" hidden={!hasOpenSeat}>
        {isHost && <Invitation game={game} />}
        <InvitationLink game={game} />
      </div>
      {isHost && <Renaming game={game} />}
      <div class="row">
        {(isSeated || invitation) && <LeaveButton game={game} />}
        {isHost && (
          <Command game={game} send={api.cancelGame} confirm={callingOff} class="danger">
            Call it off
          </Command>
        )}
      </div>
      <div class="bar">
        {(invitation || (hasOpenSeat && !isSeated)) && <JoinButton game={game} />}
        {(isHost || isSeated) && (
          <Command
            game={game}
            send={api.startGame}
            class="primary"
            disabled={!isFull && !mayStartShort}
            confirm={mayStartShort ? startingShort : undefined}
          >
            Start the game
          </Command>
        )}
      </div>
    </>
  );
}

/** Whether the player is the host of a copy or an import, and so may fill its seats while it is played. */
export function fillsSeats({ head: { host, origin } }: Game): boolean {
  return isMe(host) && Boolean(origin?.imported || origin?.forkedFrom);
}

/** The empty seats of a game in play, for whoever may take or fill one. */
export function Vacancies({ game }: { game: Game }) {
  const { seats } = game.head;
  const invitation = seats.find((seat) => isMe(seat.invited));
  const empty = seats.filter((seat) => isEmpty(seat) && !seat.forfeited && !seat.resigned);
  if (invitation) {
    return (
      <>
        <Inviter seat={invitation} />
        <Terms view={game.head} />
        <div class="row">
          <LeaveButton game={game} />
          <JoinButton game={game} />
        </div>
      </>
    );
  }
  return fillsSeats(game) && empty.length > 0 ? (
    <>
      <h3>Empty seats</h3>
      <Places game={game} seats={empty} />
      {empty.some(isOpen) && <Invitation game={game} />}
    </>
  ) : null;
}

function Inviter({ seat: { seat, invitedBy } }: { seat: SeatView }) {
  return (
    <p class="news">
      {invitedBy ? <bdi>{invitedBy.handle} invites you</bdi> : "You are invited"} to seat {seat}, on these terms.
    </p>
  );
}

function JoinButton({ game }: { game: Game }) {
  if (!session.value) return <a href={logInPath()}>Log in to take a seat</a>;
  return (
    <Command
      game={game}
      class="primary"
      send={(ofGame) => api.joinGame({ ...ofGame, timeZone: zoneFor(game.head.settings) })}
    >
      Take a seat
    </Command>
  );
}

function LeaveButton({ game }: { game: Game }) {
  const { settings, host, status } = game.head;
  const isSeated = status === GameStatus.WAITING && game.mySeats.length > 0;

  /** A private table is no longer there for whoever has left it. */
  async function leave() {
    if (!settings?.private || isMe(host)) return game.send(api.leaveGame);
    await api.leaveGame({ gameId: game.id });
    navigate("/");
  }

  const confirm = isSeated
    ? { title: "Give up your seat?", yes: "Leave the table" }
    : { title: "Decline the invitation?", yes: "Decline it" };
  return (
    <HeldAction run={leave} confirm={confirm}>
      {isSeated ? "Leave" : "Decline"}
    </HeldAction>
  );
}

function Places({ game, seats }: { game: Game; seats: SeatView[] }) {
  return (
    <ol class="seating">
      {seats.map((seat) => (
        <li key={seat.seat}>
          <span class="seat">{seat.seat}</span>
          {isEmpty(seat) ? <EmptyPlace game={game} seat={seat} /> : <TakenPlace game={game} seat={seat} />}
        </li>
      ))}
    </ol>
  );
}

function TakenPlace({ game, seat: { seat, name, holder } }: { game: Game; seat: SeatView }) {
  const { host, version } = game.head;
  const text = holder && "They will need an invitation to sit down again.";
  return (
    <>
      <bdi>{name}</bdi>
      {isMe(host) && !isMe(holder) && (
        <Command
          game={game}
          class="quiet"
          aria-label={`Remove ${name}`}
          confirm={{ title: `Remove ${name} from the table?`, text, yes: "Remove them" }}
          send={(ofGame) => api.removePlayer({ ...ofGame, seat, expectedVersion: version })}
        >
          Remove
        </Command>
      )}
    </>
  );
}

function EmptyPlace({ game, seat: { seat, name, invited } }: { game: Game; seat: SeatView }) {
  const { host, hotseat, position, settings } = game.head;
  const give = (player: { bot?: string; accountId?: string }) => api.invitePlayer({ gameId: game.id, seat, player });
  if (invited) {
    return (
      <>
        <span>
          <bdi>{invited.handle}</bdi> is invited
        </span>
        {isMe(host) && (
          <Command game={game} class="quiet" send={() => give({})}>
            Withdraw
          </Command>
        )}
      </>
    );
  }
  return (
    <>
      {position ? <bdi>{name}</bdi> : <span class="hint">Open</span>}
      {isMe(host) && (
        <Form class="row" submit={(fields) => game.send(() => give({ bot: fields.text("bot") }))}>
          {(hotseat || (position && !game.mySeats.length)) && (
            <Command
              game={game}
              class="quiet"
              aria-label={`Sit here, in seat ${seat}`}
              send={() => give(myself(settings))}
            >
              Sit here
            </Command>
          )}
          <Select name="bot" aria-label={`Bot for seat ${seat}`} choices={BOTS} initial={USUAL_BOT} />
          <button type="submit" class="quiet">
            Seat a bot
          </button>
        </Form>
      )}
    </>
  );
}

/** The guest gets the first open seat. */
function Invitation({ game }: { game: Game }) {
  async function invite(fields: Fields, form: HTMLFormElement) {
    const player = { accountId: await accountIdOf(fields.text("handle")) };
    await game.send((ofGame) => api.invitePlayer({ ...ofGame, player }));
    if (new FormData(form).get("handle") === fields.text("handle")) form.reset();
  }
  return (
    <Form class="row" submit={invite}>
      <Field label={`A friend's name${game.head.position ? `, for seat ${game.head.seats.find(isOpen)?.seat}` : ""}`}>
        <input name="handle" required autocomplete="off" autocapitalize="none" />
      </Field>
      <button type="submit">Invite</button>
    </Form>
  );
}

function Renaming({ game }: { game: Game }) {
  return (
    <details>
      <summary>Change the title</summary>
      <Form class="row" submit={(fields) => game.feed.setTitle(fields.text("title"))}>
        <TitleField initial={game.head.title} />
        <button type="submit">Rename</button>
      </Form>
    </details>
  );
}
