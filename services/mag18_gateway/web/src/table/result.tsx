// How a game ended, and how its tournament counts it where that differs.
import { EndReason, RoundTableStatus, type SeatView } from "mag18-client";
import { tournamentPath } from "../kit/router";
import { Table } from "../kit/table";
import { forints, listed } from "../kit/words";
import type { Game } from "./game";
import { soleHolder } from "./people";
import { entrantName } from "./players";
import { RematchButton } from "./rematch";
import { Tags } from "./tokens";

const ENDINGS = new Map([
  [EndReason.AGREED, "The players agreed to end it early."],
  [EndReason.CONCEDED, "All but one of the players were out."],
  [EndReason.REFEREE, "A referee had it scored as it stood."],
  [EndReason.TIME_CALLED, "Time was called, and it was scored as it stood."],
]);

const victory = (names: string[]) => `${listed(names)} ${names.length > 1 ? "share the win" : "wins"}`;

export function Result({ game }: { game: Game }) {
  const { seats, endReason, rated, origin } = game.view;
  const isAlone = soleHolder(game.view) !== undefined;
  const nameOf = ({ seat, name }: SeatView) => (isAlone ? `Seat ${seat}` : name);
  const ranked = seats.toSorted((a, b) => a.place - b.place);
  const ruling = rulingOn(game);
  // Until the tournament has been read, and if it cannot be, the page cannot tell whether it has another winner.
  const isUnsure = Boolean(origin?.tournamentId) && !game.tournament.value;
  const player = (seat: SeatView) => (
    <>
      {seat.place}. <bdi>{nameOf(seat)}</bdi> <bdi class="hint">{entrantName(game, seat)}</bdi>{" "}
      <Tags tags={[seat.resigned && "resigned", seat.forfeited && "forfeited"]} />
    </>
  );
  return (
    <>
      <h2 class="victory">
        {isUnsure
          ? "The game is over"
          : (ruling?.title ?? victory(ranked.filter(({ place }) => place === 1).map(nameOf)))}
      </h2>
      <p class="hint">
        {[ENDINGS.get(endReason), rated && "It counts towards the ratings."].filter(Boolean).join(" ")}
      </p>
      {ruling && (
        <p class="news">
          The result that counts is <a href={tournamentPath(ruling.tournamentId)}>the tournament's</a>, which differs
          from the game as it was played.
        </p>
      )}
      {ruling?.rows && (
        <Table caption="As the tournament counts it" headings={["Entrant", "Score"]} rows={ruling.rows} />
      )}
      <Table
        caption={ruling || isUnsure ? "As it was played" : "Final scores"}
        headings={["Player", "Cash", "Shares", "Total"]}
        rows={ranked.map((seat) => [
          player(seat),
          forints(seat.cash),
          forints(seat.worth - seat.cash),
          <b>{forints(seat.worth)}</b>,
        ])}
      />
      <div class="bar">{game.mySeats.length > 0 && !origin?.tournamentId && <RematchButton game={game} />}</div>
    </>
  );
}

/** The tournament's word on this game, unless it is the game's own. */
function rulingOn({ id, view, tournament }: Game) {
  if (!tournament.value) return undefined;
  const { tournamentId, rounds, entrants } = tournament.value;
  const table = rounds.flatMap((round) => round.tables).find(({ gameId }) => gameId === id);
  if (!table || [RoundTableStatus.VOID, RoundTableStatus.DISSOLVED].includes(table.status)) {
    return { tournamentId, title: "This game does not count" };
  }
  const isAsPlayed = table.seats.every(({ place, score, forfeited }, index) => {
    const played = view.seats[index];
    return forfeited ? played?.resigned || played?.forfeited : place === played?.place && score === played?.worth;
  });
  if (table.status !== RoundTableStatus.SCORED || isAsPlayed) return undefined;
  const ranked = table.seats
    .map((seat) => ({ ...seat, name: entrants[seat.entrant - 1]?.name ?? "" }))
    .sort((a, b) => (a.place ?? 0) - (b.place ?? 0));
  const winners = ranked.filter(({ place, forfeited }) => place === 1 && !forfeited).map(({ name }) => name);
  return {
    tournamentId,
    title: winners.length ? victory(winners) : "Nobody wins",
    rows: ranked.map(({ place, name, score, forfeited }) => [
      <>
        {place}. <bdi>{name}</bdi>
      </>,
      forfeited ? "forfeit" : forints(score ?? 0),
    ]),
  };
}
