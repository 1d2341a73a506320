import {
  RoundTableStatus,
  type RoundTableView,
  TieBreak,
  TournamentStage,
  TournamentStatus,
  type TournamentSummary,
  type TournamentView,
} from "mag18-client";
import { capitalised, counted } from "../kit/words";

type Tournament = Pick<TournamentSummary, "settings" | "progress">;

/** For each tie-break: its field in a standing, as `behindOn` names it too, and what it is. */
export const TIE_BREAKS = new Map([
  [TieBreak.WINS, tieBreak("wins", "wins", "Wins", "first places, shared ones included")],
  [
    TieBreak.PERCENT_OF_WINNER,
    tieBreak("percentOfWinner", "percent_of_winner", "% of winner", "the mean score as a percentage of the winner's"),
  ],
  [
    TieBreak.OPPONENTS_POINTS,
    tieBreak("opponentsPoints", "opponents_points", "Opponents' points", "what their opponents earned in a mean game"),
  ],
  [TieBreak.TOTAL_WORTH, tieBreak("totalWorth", "total_worth", "Total worth", "the sum of their scores")],
]);

function tieBreak(
  field: "wins" | "percentOfWinner" | "opponentsPoints" | "totalWorth",
  name: string,
  heading: string,
  meaning: string,
) {
  return { field, name, heading, meaning };
}

const TABLE_STATUSES = new Map([
  [RoundTableStatus.WAITING, "not begun"],
  [RoundTableStatus.PLAYING, "in play"],
  [RoundTableStatus.TIME_CALLED, "time called"],
  [RoundTableStatus.SCORED, "scored"],
  [RoundTableStatus.DISSOLVED, "not played"],
  [RoundTableStatus.VOID, "void: counts for nobody"],
]);

export const titleOf = ({ settings }: Tournament) => settings?.title || "A tournament";
export const nameOf = (view: TournamentView, entrant: number) => view.entrants[entrant - 1]?.name ?? "";
export const statusOf = (table: RoundTableView) => TABLE_STATUSES.get(table.status) ?? "";
export const isOpen = ({ status }: RoundTableView) =>
  [RoundTableStatus.WAITING, RoundTableStatus.PLAYING, RoundTableStatus.TIME_CALLED].includes(status);

/** To the three decimals that can break a tie. */
export const figure = (number: number) => number.toLocaleString("en", { maximumFractionDigits: 3 }).replace("-", "−");
export const points = (number: number) => `${figure(number)} point${number === 1 ? "" : "s"}`;

export function roundName({ round, stage }: { round: number; stage?: TournamentStage }): string {
  if (stage === TournamentStage.FINAL) return "the final";
  return stage === TournamentStage.SEMI_FINAL ? "the semi-finals" : `round ${round}`;
}

/** A view tells more than a summary: which round is the final, and how many have left. */
export function progressOf(tournament: Tournament & Partial<Pick<TournamentView, "entrants" | "rounds" | "nextStep">>) {
  const { progress, entrants = [], rounds, nextStep } = tournament;
  if (!progress) return "";
  const left = entrants.filter(({ withdrawn, pending }) => withdrawn && !pending).length;
  const latest = capitalised(roundName(rounds?.at(-1) ?? progress));
  const next = roundName(nextStep?.round ? nextStep : { round: progress.round + 1 });
  const players = `${counted(progress.entrants, "player")}${left ? `, and ${left} who left` : ""}`;
  return `${stageOf(progress, latest, next)} · ${players}`;
}

function stageOf(progress: NonNullable<Tournament["progress"]>, latest: string, next: string) {
  const { status, round, tables, settledTables, held, checkInClosesAt } = progress;
  if (status === TournamentStatus.FINISHED) return "Finished";
  if (status === TournamentStatus.ABANDONED) return "Called off";
  if (checkInClosesAt) return `Check-in for ${next}`;
  if (!round) return "Not begun";
  if (held) return `${latest}: seated, and not started`;
  return `${latest}, ${settledTables} of ${counted(tables, "table")} done`;
}
