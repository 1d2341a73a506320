// What a player keeps from the others: standing orders, and a note.
import { GameStatus } from "mag18-client";
import { useRef } from "preact/hooks";
import type { Game } from "../game";
import { PrivateNote } from "./note";
import { Orders } from "./orders";

export function Plans({ game, isShown }: { game: Game; isShown: boolean }) {
  const shownVersion = useRef(0);
  if (isShown) shownVersion.current = game.head.version;
  const seats = game.head.status === GameStatus.PLAYING ? game.myActiveSeats : [];
  return (
    <div class="stack">
      <PrivateNote gameId={game.id} />
      {seats.map((seat) => (
        <Orders key={seat.seat} game={game} seat={seat} version={shownVersion.current} />
      ))}
    </div>
  );
}
