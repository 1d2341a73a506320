// What a referee can do about one table.
import { RoundTableStatus, type RoundTableView, type RoundView, type TournamentView } from "mag18-client";
import { useState } from "preact/hooks";
import { api } from "../kit/api";
import { Field } from "../kit/fields";
import { gamePath } from "../kit/router";
import { type Act, ActButton, type Acts } from "../tournament/acts";
import type { Cup } from "../tournament/following";
import { isOpen, nameOf, roundName } from "../tournament/words";

interface Props {
  cup: Cup;
  round: RoundView;
  table: RoundTableView;
}

export function TableButton(props: Props) {
  const { cup, round, table } = props;
  const subject = {
    class: "small",
    view: cup.view,
    heading: `Table ${table.table} of ${roundName(round)}`,
    basis: (view: TournamentView) => {
      const now = view.rounds[round.round - 1]?.tables[table.table - 1];
      return [now?.status, now?.gameId, now?.seats.map(({ entrant, score, forfeited }) => [entrant, score, forfeited])];
    },
  };
  const note = table.gameId && (
    <>
      To rewind or reopen its game, pause it or give time, see the More tab of{" "}
      <a href={gamePath(table.gameId)}>the game</a>.
    </>
  );
  return (
    <div class="row">
      {round.cardboard && round.startedAt && isOpen(table) && (
        <ActButton
          {...subject}
          class="small primary"
          aria-label={`Scores of table ${table.table}`}
          acts={() => [scores(props)]}
        >
          Scores…
        </ActButton>
      )}
      <ActButton {...subject} aria-label={`Correct table ${table.table}`} acts={() => acts(props)} note={note}>
        Correct…
      </ActButton>
    </div>
  );
}

function acts(props: Props): Acts {
  const { round, table } = props;
  const place = { round: round.round, table: table.table };
  const isPlaying = isOpen(table) && table.gameId !== "";
  return [
    scores(props),
    table.unverified && {
      name: "Withdraw the scores",
      effect: "The table is again as it would be without the typed scores.",
      send: (request) => api.withdrawTableScores({ ...request, ...place }),
    },
    isOpen(table) &&
      round.startedAt &&
      !round.cardboard && {
        name: "Call time",
        effect: table.gameId
          ? "The game ends, and is scored as it stands. A player who was far slower than the others forfeits."
          : "The table gets no game. Those who have claimed their entry get a bye.",
        cost: "End this table now",
        send: (request) => api.callTableTime({ ...request, ...place }),
      },
    table.refusals.length > 0 && {
      name: "Retry",
      effect: "Asks again for what the game refused. Mend the cause first.",
      send: (request) => api.retryTable({ ...request, ...place }),
    },
    table.status !== RoundTableStatus.VOID && {
      name: "Void",
      effect: "The table counts for nobody.",
      cost: isPlaying ? "End its game, with no result" : "Leave this table with no result",
      send: (request) => api.voidTableResult({ ...request, ...place }),
    },
    !isOpen(table) && {
      name: "Replay",
      effect: "The same players play the table again.",
      cost: "Throw away any result that it has",
      send: (request) => api.voidTableResult({ ...request, ...place, replay: true }),
    },
  ];
}

function scores({ cup: { view }, round, table }: Props): Act {
  const seats = table.seats.map((seat, index) => ({ ...seat, number: index + 1 }));
  const isPlaying = table.gameId !== "" && (isOpen(table) || (table.unverified && !table.gameHash.length));
  const isRoutine = round.cardboard && isOpen(table);
  return {
    name: "Enter scores",
    effect: `Gives the table each player's final worth${isOpen(table) ? "" : ", in place of its result"}. They are marked as typed in.`,
    usualReason: isRoutine ? "From the table's sheet" : undefined,
    cost: isPlaying && "End the online game, and use these scores",
    fields: seats.map((seat) => <SeatScore key={seat.number} name={nameOf(view, seat.entrant)} {...seat} />),
    send(request, fields) {
      const forfeitedSeats = fields.all("forfeited").map(Number);
      return api.enterTableScores({
        ...request,
        round: round.round,
        table: table.table,
        scores: seats.map(({ number }) => fields.number(`score${number}`)),
        forfeitedSeats,
        restoredSeats: seats.flatMap(({ number, forfeited }) =>
          forfeited && !forfeitedSeats.includes(number) ? number : [],
        ),
        endGame: isPlaying,
      });
    },
  };
}

/** A seat whose forfeit is lifted needs a score of its own, so the 0 that it had is not offered. */
function SeatScore({
  name,
  number,
  score,
  forfeited,
}: {
  name: string;
  number: number;
  score?: number;
  forfeited: boolean;
}) {
  const [forfeits, setForfeits] = useState(forfeited);
  return (
    <div class="score">
      <Field label={`${number}. ${name}, in forints`}>
        <input
          name={`score${number}`}
          type="number"
          min={0}
          required={!forfeits}
          defaultValue={forfeited ? "" : score}
        />
      </Field>
      <label class="tick">
        <input
          type="checkbox"
          name="forfeited"
          value={number}
          aria-label={`${name} forfeits`}
          checked={forfeits}
          onChange={(event) => setForfeits(event.currentTarget.checked)}
        />
        forfeits
      </label>
    </div>
  );
}
