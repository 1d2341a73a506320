// What can be done about a seat that holds the game up. The server says from when.
import { type Timestamp, timestampMs } from "@bufbuild/protobuf/wkt";
import type { SeatView } from "mag18-client";
import { type Fields, Form } from "../kit/action";
import { api } from "../kit/api";
import { ask } from "../kit/confirmation";
import { isMe } from "../kit/session";
import { useTicking } from "../kit/timing";
import { when } from "../kit/words";
import { Command } from "./command";
import type { Game } from "./game";
import { PlayerFields, playerOf } from "./people";
import { fillsSeats } from "./seats";

export function Absences({ game }: { game: Game }) {
  const { seats, proposal } = game.head;
  const absent = seats.filter(({ seat, absence }) => absence && proposal?.absentSeat !== seat);
  return (
    <>
      {absent.map((seat) => (
        <Absence key={seat.seat} game={game} seat={seat} />
      ))}
    </>
  );
}

function Absence({ game, seat }: { game: Game; seat: SeatView }) {
  useTicking(5000);
  const { name, holder, absence: { warnFrom, absentFrom } = {} } = seat;
  const hasCome = (time?: Timestamp) => time !== undefined && timestampMs(time) <= game.feed.now;
  if (isMe(holder)) {
    const warning = `You have been warned. Unless you answer by ${when(absentFrom)}, the others may go on without you.`;
    return absentFrom ? <p class="news">{warning}</p> : null;
  }
  if (!game.myActiveSeats.length || (!holder && fillsSeats(game))) return null;
  if (hasCome(warnFrom)) {
    const text = "If they stay silent, the table may replace them or forfeit their seat.";
    return (
      <p class="news">
        The game has long waited for <bdi>{name}</bdi>.{" "}
        <Command
          game={game}
          class="small"
          confirm={{ title: `Warn ${name}?`, text, yes: "Send the warning" }}
          send={(ofGame) => api.warnAbsentPlayer({ ...ofGame, seat: seat.seat })}
        >
          Warn them
        </Command>
      </p>
    );
  }
  if (hasCome(absentFrom)) return <GoingOnWithout game={game} seat={seat} />;
  return absentFrom && holder ? (
    <p class="news">
      <bdi>{name}</bdi> has been warned, and has until {when(absentFrom)}.
    </p>
  ) : null;
}

function GoingOnWithout({ game, seat: { seat, name, holder } }: { game: Game; seat: SeatView }) {
  const consent = "It happens once the other players agree, and at once if there are none.";

  async function replace(fields: Fields) {
    const { player, name: newcomer } = await playerOf(fields);
    if (await ask({ title: `Give seat ${seat} to ${newcomer}?`, text: consent, yes: "Propose it" })) {
      await game.send((ofGame) => api.proposeReplacement({ ...ofGame, seat, player }));
    }
  }

  const text = `The seat then makes neutral moves and ranks last. ${consent}`;
  return (
    <Form class="news stack" aria-label={`Going on without seat ${seat}`} submit={replace}>
      <b>{holder ? <bdi>{name} is absent.</bdi> : `Seat ${seat} is empty.`}</b>
      <PlayerFields />
      <div class="row">
        <button type="submit">Propose a replacement</button>
        <Command
          game={game}
          class="danger"
          confirm={{ title: `Put ${name} out of the game?`, text, yes: "Propose it" }}
          send={(ofGame) => api.proposeForfeit({ ...ofGame, seat })}
        >
          Propose a forfeit
        </Command>
      </div>
    </Form>
  );
}
