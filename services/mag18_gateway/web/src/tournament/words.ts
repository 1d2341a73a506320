import {
  RoundTableStatus,
  type RoundTableView,
  TieBreak,
  TournamentStage,
  TournamentStatus,
  type TournamentSummary,
  type TournamentView,
} from "mag18-client";
import { counted } from "../kit/words";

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

export const progressOf = ({ progress }: Tournament) =>
  progress ? `${stageOf(progress)} · ${counted(progress.entrants, "player")}` : "";

function stageOf({ status, round, tables, settledTables, held, checkInClosesAt }: NonNullable<Tournament["progress"]>) {
  if (status === TournamentStatus.FINISHED) return "Finished";
  if (status === TournamentStatus.ABANDONED) return "Called off";
  if (checkInClosesAt) return `Check-in for round ${round + 1}`;
  if (!round) return "Not begun";
  if (held) return `Round ${round} is seated, and not started`;
  return `Round ${round}, ${settledTables} of ${counted(tables, "table")} done`;
}
