// Seating and starting a round, its deadline, and taking it back.
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { type NextStep, RoundTableStatus, type RoundView, TournamentStage, type TournamentView } from "mag18-client";
import { api } from "../kit/api";
import { Field, Tick } from "../kit/fields";
import { capitalised, counted, listed, timeZone } from "../kit/words";
import { type Act, ActButton, type Acts } from "../tournament/acts";
import type { Cup } from "../tournament/following";
import { isOpen, roundName } from "../tournament/words";

const MAX_NAMED = 8;
const HOLD = <Tick name="hold">Do not start it yet, so that players can still be moved</Tick>;

/** The one step that takes the tournament on, if the visitor may take it. */
export function NextStepButton({ cup: { view, isOrganiser } }: { cup: Cup }) {
  const held = view.rounds.find((round) => !round.startedAt && round.tables.some(isOpen));
  const step = isOrganiser && view.entrants.length > 0 && view.nextStep;
  const actIn = (now: TournamentView) => (held ? start(held) : step && advance(now, step));
  const act = actIn(view);
  if (!act) return null;
  return (
    <ActButton
      class="primary"
      view={view}
      heading={`${act.name}?`}
      acts={(now) => [actIn(now)]}
      basis={({ nextStep, progress }) => [nextStep, progress?.held, progress?.round]}
    >
      {act.name}…
    </ActButton>
  );
}

function start(round: RoundView): Act {
  return {
    name: `Start ${roundName(round)}`,
    effect: "Its games and its time begin. Players can no longer be moved once their online game has begun.",
    withoutReason: true,
    send: (request) => api.startRound(request),
  };
}

/** Those who have not checked in. Before a semi-final or final the best come first, with their ranks. */
function absentees({ entrants, standings }: TournamentView, isKnockout: boolean): string[] {
  const ranks = new Map(standings.map(({ entrant, rank }) => [entrant, rank]));
  const away = entrants.filter((each) => !each.withdrawn && !each.pending && !each.checkedIn);
  if (!isKnockout) return away.map(({ name }) => name);
  return away
    .map(({ entrant, name }) => ({ name, rank: ranks.get(entrant) ?? entrants.length }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ name, rank }) => `${name} (ranked ${rank})`);
}

function advance(view: TournamentView, step: NextStep): Act {
  const { progress, settings, rounds } = view;
  const send: Act["send"] = (request, fields) => api.advanceTournament({ ...request, hold: fields.has("hold") });
  const common = { withoutReason: true, send, fields: step.round > 0 && !settings?.manualStart && HOLD };
  const cost = progress?.qualifiersChanged && "Go on, though a correction has changed who qualified";
  if (!step.round)
    return { ...common, cost, name: "Finish", effect: "The standings become final, and name the champion." };
  const name = roundName(step);
  const isKnockout = step.stage === TournamentStage.FINAL || step.stage === TournamentStage.SEMI_FINAL;
  if (step.opensCheckIn) {
    const effect = `When check-in closes, ${isKnockout ? "the best of " : ""}those who have checked in are seated.`;
    return { ...common, cost, name: `Open check-in for ${name}`, effect };
  }
  const away = progress?.checkInClosesAt ? absentees(view, isKnockout) : [];
  const named = away.length > MAX_NAMED ? [...away.slice(0, MAX_NAMED), `${away.length - MAX_NAMED} more`] : away;
  const effects = [
    progress?.checkInClosesAt ? "Check-in closes now, and the tables are drawn." : "The tables are drawn.",
    !rounds.length && settings?.openRegistration && "Nobody can enter themselves after that.",
    progress?.applicants && `Left out, since they wait for approval: ${counted(progress.applicants, "applicant")}.`,
    progress?.unclaimed &&
      !settings?.cardboard &&
      `Unclaimed entries: ${progress.unclaimed}. Their tables wait for them.`,
  ];
  return {
    ...common,
    name: `Seat ${name}`,
    effect: effects.filter(Boolean).join(" "),
    cost: [cost, away.length && `Leave out those who have not checked in: ${listed(named)}`].filter(Boolean).join(". "),
  };
}

export function RoundButton({ cup, round }: { cup: Cup; round: RoundView }) {
  const isLatest = round.round === cup.view.rounds.length;
  const isRunning = round.startedAt !== undefined && round.tables.some(isOpen);
  if (!isRunning && !(cup.isOrganiser && isLatest)) return null;
  return (
    <ActButton
      class="small"
      view={cup.view}
      heading={capitalised(roundName(round))}
      acts={() => [isRunning && deadline(round), ...(cup.isOrganiser && isLatest ? takingBack(round) : [])]}
      basis={({ rounds }) => [
        rounds.length,
        rounds[round.round - 1]?.tables.map(({ gameId, status, seats }) => [
          gameId,
          status,
          seats.map((seat) => seat.entrant),
        ]),
      ]}
    >
      Change {roundName(round)}…
    </ActButton>
  );
}

function deadline({ round }: RoundView): Act {
  return {
    name: "Set the deadline",
    effect: "Sets or moves the time at which the round ends.",
    fields: (
      <Field label={`Deadline, in the time of ${timeZone()}`}>
        <input name="deadline" type="datetime-local" required max="9999-12-31T00:00" />
      </Field>
    ),
    send: (request, fields) =>
      api.setRoundDeadline({ ...request, round, deadline: timestampFromDate(new Date(fields.text("deadline"))) }),
  };
}

function takingBack({ round, tables }: RoundView): Acts {
  const results = tables.filter(({ status }) => status === RoundTableStatus.SCORED).length;
  const games = tables.filter((table) => table.gameId && isOpen(table)).length;
  const losses = [
    results && `throw away ${counted(results, "result")}`,
    games && `end ${counted(games, "game")} in play`,
  ];
  const cost = capitalised(losses.filter(Boolean).join(", and "));
  const which = { round, discardResults: results > 0 };
  return [
    {
      name: "Take back",
      effect: "It is as if the round had not been seated. You can then seat it again.",
      cost,
      send: (request) => api.takeBackRound({ ...request, ...which }),
    },
    {
      name: "Reseat",
      effect: "Takes it back, and seats it from the standings as they are now, unless that would change no table.",
      cost,
      fields: HOLD,
      send: (request, fields) => api.reseatRound({ ...request, ...which, hold: fields.has("hold") }),
    },
  ];
}
