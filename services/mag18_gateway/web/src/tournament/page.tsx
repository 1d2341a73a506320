// A tournament's page: what the visitor can do now, and beside that its standings, tables, entrants and terms.
import { Code, TournamentStatus, type TournamentView } from "mag18-client";
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { Pending, useTitle } from "../kit/page";
import { address } from "../kit/router";
import { session } from "../kit/session";
import { listed, when } from "../kit/words";
import { Desk } from "../organiser/desk";
import { Roster } from "../organiser/roster";
import { ActDialog } from "./acts";
import { codeIn, Entering } from "./entering";
import { Entrants } from "./entrants";
import { type Cup, useCup } from "./following";
import { Files, History } from "./history";
import { MyEntry } from "./my-entry";
import { Name } from "./names";
import { Rounds } from "./rounds";
import { Standings } from "./standings";
import { TournamentTerms } from "./terms";
import { nameOf, progressOf, roundName, titleOf } from "./words";

export function TournamentPage({ id }: { id: string }) {
  const { cup, error, reload } = useCup(id);
  useTitle(cup && titleOf(cup.view));
  if (!cup && (error?.status === Code.NotFound || error?.status === Code.Unauthenticated)) {
    const closed = session.value ? "This tournament is private, or there is none at this address." : "A tournament";
    const heading = codeIn(address.value) ? "Claim your entry in a tournament" : closed;
    return (
      <section class="card alone">
        <h1>{heading}</h1>
        <Entering tournamentId={id} takesCodes withoutCode="apply" onEntered={reload} />
      </section>
    );
  }
  if (!cup) return <Pending error={error} />;
  const { view } = cup;
  return (
    <div class="page cup">
      <section class="hero">
        <div>
          <h1>{titleOf(view)}</h1>
          <p>{progressOf(view)}</p>
          <News view={view} />
          {error && <p>This page has stopped following the tournament. {error.message}</p>}
        </div>
      </section>
      <div class="stack now">
        {cup.isReferee && <Desk cup={cup} />}
        <MyEntry cup={cup} reload={reload} />
        <Announcements view={view} />
      </div>
      <Parts cup={cup} reload={reload} />
      <ActDialog view={view} reload={reload} />
    </div>
  );
}

function News({ view }: { view: TournamentView }) {
  const { progress, champion, rounds } = view;
  const names = (entrants: number[]) => listed(entrants.map((entrant) => nameOf(view, entrant))) || "nobody";
  return (
    <>
      {champion > 0 && (
        <p class="champion">
          Champion: <Name view={view} entrant={champion} />
        </p>
      )}
      {progress?.status === TournamentStatus.FINISHED && !champion && <p>It has no champion.</p>}
      {progress?.roundDeadline && <p>The round's deadline is {when(progress.roundDeadline)}.</p>}
      {progress?.checkInClosesAt && <p>Check-in closes {when(progress.checkInClosesAt)}.</p>}
      {Boolean(progress?.reopenedTables) && <p>A table of an earlier round is in play again.</p>}
      {rounds.map(
        (round) =>
          round.qualifiers && (
            <p>
              A correction has changed who qualified for {roundName(round)}: {names(round.qualifiers.qualified)} in
              place of {names(round.qualifiers.displaced)}.
            </p>
          ),
      )}
    </>
  );
}

function Announcements({ view: { announcements } }: { view: TournamentView }) {
  const [latest, ...earlier] = announcements.toReversed().map(({ time, text }) => (
    <li>
      <p>{text}</p>
      <small class="hint">{when(time)}</small>
    </li>
  ));
  if (!latest) return null;
  return (
    <section class="card" aria-label="Announcements">
      <h2>Announcements</h2>
      <ol class="happened" aria-live="polite">
        {latest}
      </ol>
      {earlier.length > 0 && (
        <details>
          <summary>{earlier.length} earlier</summary>
          <ol class="happened">{earlier}</ol>
        </details>
      )}
    </section>
  );
}

/** The address names the part on show. One that has been shown is kept, with all that was typed there. */
function Parts({ cup, reload }: { cup: Cup; reload(): Promise<void> }) {
  const { view, isOrganiser, isReferee, isOver } = cup;
  const parts: Record<string, ComponentChildren> = {
    Standings: <Standings view={view} />,
    Tables: <Rounds cup={cup} />,
    Entrants: (
      <>
        {isOrganiser && <Roster cup={cup} reload={reload} />}
        <Entrants cup={cup} reload={reload} />
      </>
    ),
    Terms: <TournamentTerms view={view} />,
    History: <History view={view} />,
    Files: <Files cup={cup} />,
  };
  const [usual] = useState(() => {
    if (!view.rounds.length) return isReferee ? "Entrants" : "Terms";
    return isReferee && !isOver ? "Tables" : "Standings";
  });
  const { pathname, searchParams, hash } = address.value;
  const names = Object.keys(parts);
  const shown = names.find((name) => name.toLowerCase() === searchParams.get("show")) ?? usual;
  const seen = useRef(new Set<string>()).current.add(shown);
  return (
    <div class="card parts">
      <nav aria-label="The tournament">
        {names.map((name) => (
          <a href={`${pathname}?show=${name.toLowerCase()}${hash}`} aria-current={name === shown ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
      {names.map((name) => (
        <section key={name} class="stack" aria-label={name} hidden={name !== shown}>
          {seen.has(name) && parts[name]}
        </section>
      ))}
    </div>
  );
}
