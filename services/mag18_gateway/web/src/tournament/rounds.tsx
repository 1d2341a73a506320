// One round's tables.
import type { RoundSeatView, RoundTableView, RoundView, TournamentView } from "mag18-client";
import { useState } from "preact/hooks";
import { Field } from "../kit/fields";
import { gamePath } from "../kit/router";
import { Table } from "../kit/table";
import { capitalised, forints, listed, timeSpan, when } from "../kit/words";
import { RoundButton } from "../organiser/round-acts";
import { TableButton } from "../organiser/table-acts";
import type { Cup } from "./following";
import { Name, useFinder } from "./names";
import { figure, nameOf, points, roundName, statusOf } from "./words";

/** The latest round, unless another has been chosen. */
export function useChosenRound({ rounds }: TournamentView) {
  const [chosen, setChosen] = useState(0);
  const round = rounds[chosen - 1] ?? rounds.at(-1);
  const chooser = rounds.length > 1 && (
    <Field label="Round">
      <select value={round?.round} onChange={(event) => setChosen(Number(event.currentTarget.value))}>
        {rounds.map((each) => (
          <option key={each.round} value={each.round}>
            {capitalised(roundName(each))}
          </option>
        ))}
      </select>
    </Field>
  );
  return { round, chooser };
}

export function Rounds({ cup }: { cup: Cup }) {
  const { view } = cup;
  const { round, chooser } = useChosenRound(view);
  const { shown, finder, more } = useFinder(view, round?.tables ?? [], ({ seats }) =>
    seats.map((seat) => seat.entrant),
  );
  if (!round) return <p class="hint">No round has been seated.</p>;
  const names = (entrants: number[]) => listed(entrants.map((entrant) => nameOf(view, entrant)));
  return (
    <>
      <div class="row">
        {chooser}
        {finder}
      </div>
      <div class="row apart">
        <h2>{capitalised(roundName(round))}</h2>
        {cup.isReferee && <RoundButton cup={cup} round={round} />}
      </div>
      <p class="hint">
        {round.startedAt ? `Started ${when(round.startedAt)}.` : "Seated, and not started."}
        {round.deadline && ` Deadline ${when(round.deadline)}.`}
        {round.cardboard && " Played on cardboard."}
      </p>
      {shown.map((table) => (
        <RoundTable key={`${round.round} ${table.table}`} cup={cup} round={round} table={table} />
      ))}
      {more}
      {round.byes.length > 0 && <p>{`A bye, worth ${points(round.byePoints)}: ${names(round.byes)}.`}</p>}
      {round.alternates.length > 0 && <p>Alternates, in order: {names(round.alternates)}.</p>}
    </>
  );
}

function RoundTable({ cup, round, table }: { cup: Cup; round: RoundView; table: RoundTableView }) {
  const { view } = cup;
  const name = `Table ${table.table}`;
  const notes = [table.group > 0 && `group ${table.group}`, statusOf(table), table.unverified && "typed in"];
  const rows = table.seats.map((seat, index) => [
    <>
      <span class="hint">{index + 1}</span> <Name view={view} entrant={seat.entrant} />{" "}
      {!round.cardboard && !view.entrants[seat.entrant - 1]?.accountId && <span class="tag">unclaimed</span>}
    </>,
    scoreOf(seat),
    seat.place ?? "–",
    seat.points === undefined ? "–" : `${figure(seat.points)}${seat.dropped ? ", not counted" : ""}`,
  ]);
  return (
    <section class="seats" aria-label={name}>
      <div class="row apart">
        <p>
          <b>{table.gameId ? <a href={gamePath(table.gameId)}>{name}</a> : name}</b>{" "}
          <span class="hint">{notes.filter(Boolean).join(", ")}</span>
        </p>
        {cup.isReferee && <TableButton cup={cup} round={round} table={table} />}
      </div>
      <Table headings={["Seat", "Score", "Place", "Points"]} rows={rows} />
      {table.hardlyBegan && <p class="hint">It ended before its first stock round, so it is nobody's win.</p>}
      {table.refusals.map(({ message }) => (
        <p class="warning">Its game refused the tournament's command: {message}</p>
      ))}
    </section>
  );
}

function scoreOf({ bye, forfeited, stalled, secondsUsed, score }: RoundSeatView): string {
  if (stalled) return `forfeit for slow play (${timeSpan(secondsUsed ?? 0)})`;
  if (forfeited || bye) return bye ? "bye" : "forfeit";
  return score === undefined ? "–" : forints(score);
}
