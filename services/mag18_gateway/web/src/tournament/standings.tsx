// The standings, with what each figure comes from.
import type { Standing, TournamentView } from "mag18-client";
import { Table } from "../kit/table";
import { counted } from "../kit/words";
import { Name, useFinder } from "./names";
import { figure, nameOf, TIE_BREAKS } from "./words";

const BEHIND = new Map([
  ["lot", "by lot"],
  ["final_place", "by the final"],
  ["semi_final_place", "by the semi-finals"],
  ["group", "by league group"],
  ["withdrawn", "for having withdrawn"],
  ["disqualified", "for being disqualified"],
  ...[...TIE_BREAKS.values()].map(({ name, heading }) => [name, `on ${heading.toLowerCase()}`] as const),
]);

export function Standings({ view }: { view: TournamentView }) {
  const { shown, finder, more } = useFinder(view, view.standings, (line) => [line.entrant]);
  if (!view.rounds.length) return <p class="hint">There are no standings until the first round is seated.</p>;
  return (
    <>
      {finder}
      <StandingsTables view={view} lines={shown} />
      {more}
    </>
  );
}

/** A league has a table for each group, and one of everybody only if a final mixes them. */
export function StandingsTables({ view, lines }: { view: TournamentView; lines: Standing[] }) {
  const breaks = (view.settings?.tieBreaks ?? []).flatMap((each) => TIE_BREAKS.get(each) ?? []);
  const sources = sourcesOfPoints(view);
  const groups = [...new Set(lines.map(({ group }) => group))].sort((a, b) => (a || Infinity) - (b || Infinity));
  const isOnline = view.rounds.some(({ cardboard }) => !cardboard);
  const isLeague = view.standings.some(({ group }) => group > 0);
  const hasKnockOut = view.standings.some((line) => (line.finalPlace ?? line.semiFinalPlace) !== undefined);

  function table(some: Standing[], group?: number) {
    const rows = some.map((line) => {
      const isTold = group === undefined || (!hasKnockOut && line.groupRank > 1);
      const cell = (name: string, value: number) =>
        isTold && line.behindOn === name ? <mark>{figure(value)}</mark> : figure(value);
      const notes = [
        sumOf(sources.get(line.entrant) ?? [], line),
        ...remarks(line, isOnline),
        isTold && behind(view, line),
      ];
      return [
        <>
          {group ? line.groupRank : line.rank}. <Name view={view} entrant={line.entrant} />
          <small class="hint">{notes.filter(Boolean).join(" · ")}</small>
          <small class="hint narrow">
            {breaks.map(({ heading, field }) => `${heading}\u00a0${figure(line[field])}`).join(" · ")}
          </small>
        </>,
        <b>{figure(line.points)}</b>,
        line.games,
        ...breaks.map(({ name, field }) => cell(name, line[field])),
      ];
    });
    const caption = group === undefined ? isLeague && "Overall" : group ? `Group ${group}` : "In no group";
    const headings = ["Player", "Points", "Games", ...breaks.map(({ heading }) => heading)];
    return <Table key={group} caption={caption} headings={headings} rows={rows} />;
  }

  const ofGroup = (group: number) =>
    lines.filter((line) => line.group === group).sort((a, b) => a.groupRank - b.groupRank);
  return (
    <div class="stack standings">
      {(!isLeague || hasKnockOut) && table(lines)}
      {isLeague && groups.map((group) => table(ofGroup(group), group))}
      <p class="hint">
        Under each name are the points by table: R1 is round 1, and T2 is table 2. Equal points are parted, in this
        order, by {breaks.map(({ heading, meaning }) => `${heading.toLowerCase()} (${meaning})`).join(", ")}, and by
        lot.
      </p>
    </div>
  );
}

/** For each entrant, such as ["6 (R1 T2)", "3 (R2 bye)"]. */
function sourcesOfPoints({ rounds }: TournamentView): Map<number, string[]> {
  const sources = new Map<number, string[]>();
  function add(entrant: number, points: number, where: string, isDropped: boolean) {
    const told = isDropped ? `0 (${where}: ${figure(points)} not counted)` : `${figure(points)} (${where})`;
    sources.set(entrant, [...(sources.get(entrant) ?? []), told]);
  }
  for (const { round, tables, byes, byePoints, droppedByes } of rounds) {
    for (const { table, seats } of tables) {
      for (const { entrant, points, bye, forfeited, dropped } of seats) {
        const where = bye ? "bye" : `T${table}${forfeited ? ", forfeit" : ""}`;
        if (points !== undefined) add(entrant, points, `R${round} ${where}`, dropped);
      }
    }
    for (const entrant of byes) add(entrant, byePoints, `R${round} bye`, droppedByes.includes(entrant));
  }
  return sources;
}

function sumOf(sources: string[], { penalty }: Standing): string {
  const change = penalty > 0 ? `− ${figure(penalty)} (penalty)` : `+ ${figure(-penalty)} (given by a referee)`;
  return `${sources.join(" + ")} ${penalty ? change : ""}`.trim();
}

function remarks(
  { finalPlace, semiFinalPlace, unverifiedGames, group, nextGroup, games }: Standing,
  isOnline: boolean,
) {
  const placed = (place: number | undefined, where: string) =>
    place !== undefined && (place ? `place ${place} in ${where}` : `in ${where}`);
  return [
    placed(finalPlace, "the final") || placed(semiFinalPlace, "a semi-final"),
    isOnline && unverifiedGames > 0 && counted(unverifiedGames, "typed score"),
    games > 0 && nextGroup !== group && `${nextGroup < group ? "up" : "down"} to group ${nextGroup}`,
  ];
}

/** Fewer points need no telling. */
function behind(view: TournamentView, { rank, behindOn }: Standing): string | false {
  const above = view.standings[rank - 2];
  if (!above || behindOn === "points") return false;
  return `behind ${nameOf(view, above.entrant)} ${BEHIND.get(behindOn) ?? `on ${behindOn.replaceAll("_", " ")}`}`;
}
