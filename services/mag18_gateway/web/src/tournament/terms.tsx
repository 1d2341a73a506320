// What an entrant agrees to.
import { OverduePolicy, TournamentFormat, type TournamentSettings, type TournamentView } from "mag18-client";
import { tournamentPath } from "../kit/router";
import { counted, duration, listed } from "../kit/words";
import { SettingsTerms } from "../table/terms";
import { figure, points, TIE_BREAKS } from "./words";

type Sentences = (string | false | undefined)[];

export function TournamentTerms({ view }: { view: TournamentView }) {
  const { settings, handles } = view;
  if (!settings) return null;
  const term = (name: string, sentences: Sentences) => (
    <div>
      <dt>{name}</dt>
      <dd>{sentences.filter(Boolean).join(" ")}</dd>
    </div>
  );
  return (
    <dl class="terms">
      {term("Format", format(settings))}
      {term("Points", scoring(view, settings))}
      {term("Rounds", timing(settings))}
      <div>
        <dt>Games</dt>
        <dd>
          {settings.cardboard ? (
            "They are played on cardboard, and a referee types in the scores."
          ) : (
            <p>They are played here, and each begins once all its players have claimed their entries.</p>
          )}
          {settings.game && <SettingsTerms settings={settings.game} />}
        </dd>
      </div>
      {term("Entry", entry(settings))}
      {term("Run by", [
        `${handles[view.organiser]} organises it.`,
        view.referees.length > 0 && `Referees: ${listed(view.referees.map((each) => handles[each] ?? ""))}.`,
        view.seedIsChosen && "The organiser chose the seed, and so could know the seating beforehand.",
      ])}
      {view.previousSeason && (
        <div>
          <dt>Before</dt>
          <dd>
            <a href={tournamentPath(view.previousSeason)}>The previous season</a>
          </dd>
        </div>
      )}
    </dl>
  );
}

function format(settings: TournamentSettings): Sentences {
  const { format, tableSize, rounds = 0, semiFinalTables, promoted = 0 } = settings;
  const seating = {
    [TournamentFormat.LEAGUE]: `A league at tables of ${tableSize}. Each group plays all its games at once, and ${promoted} of each go up and down.`,
    [TournamentFormat.HEATS]: `${counted(rounds, "heat")} at tables of ${tableSize}, drawn so that few meet twice.`,
  }[format as number];
  return [
    seating ?? `${counted(rounds, "round")} of Swiss at tables of ${tableSize}: players with like points sit together.`,
    semiFinalTables > 0
      ? `The best then play ${semiFinalTables} semi-finals and a final, which decides the first places.`
      : settings.final && "The best then play a final, which decides the first places.",
    settings.seedByRatings && "The first round goes by this server's ratings.",
    settings.sameStartPrices && "All tables of a round get the same start prices.",
  ];
}

function scoring({ placePoints, byePoints }: TournamentView, settings: TournamentSettings): Sentences {
  const byPlace = placePoints.map((row) => `${row.points.map(figure).join(" / ")} at a table of ${row.points.length}`);
  const breaks = settings.tieBreaks.map((each) => TIE_BREAKS.get(each)?.heading.toLowerCase());
  return [
    byPlace.length
      ? `By place: ${byPlace.join("; ")}.`
      : "Each player scores their percentage of the table's total worth.",
    `A bye is worth ${points(byePoints)}, and a forfeit nothing.`,
    settings.bestResults > 0 && `Only each player's best ${counted(settings.bestResults, "result")} count.`,
    `Ties go by ${breaks.join(", then ")}, and then by lot.`,
  ];
}

function timing({
  checkInTime,
  roundTime,
  overdue,
  manualRounds,
  manualStart,
  cardboard,
}: TournamentSettings): Sentences {
  const isScored = overdue !== OverduePolicy.LEAVE_TO_REFEREE && !cardboard;
  return [
    manualRounds ? "The organiser begins each round." : "The last result of a round brings on the next.",
    checkInTime && `Each has a check-in of ${duration(checkInTime)}. Whoever does not check in misses that round.`,
    manualStart && "Once it is seated, it waits for a referee to start it.",
    roundTime ? `A round may take ${duration(roundTime)}.` : "Rounds have no set length.",
    roundTime &&
      (isScored
        ? "Unfinished games are then scored as they stand, and a player who was far slower than the others forfeits."
        : "A referee then decides about unfinished games."),
  ];
}

function entry({ openRegistration, game, publicNames }: TournamentSettings): Sentences {
  const open = game?.private ? "Anybody with its address may apply" : "Anybody may enter";
  const names = publicNames ? "and the entrants' names" : "though only those with an account see the entrants' names";
  return [
    openRegistration ? `${open} until the first round.` : "The organiser enters the players, and gives each a code.",
    game?.private ? "Only entrants and referees can see it." : `Anybody can follow it, ${names}.`,
  ];
}
