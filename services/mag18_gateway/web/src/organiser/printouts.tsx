// Pages for paper: codes with QR, table sheets and standings.
import type { RoundTableView, RoundView, TournamentView } from "mag18-client";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { encode } from "uqr";
import { Action } from "../kit/action";
import { api } from "../kit/api";
import { save } from "../kit/files";
import { DeadEnd, Pending, useTitle } from "../kit/page";
import { gamePath, tournamentPath } from "../kit/router";
import { Table } from "../kit/table";
import { capitalised, counted, when } from "../kit/words";
import { entryLink } from "../tournament/entering";
import { useCup } from "../tournament/following";
import { useChosenRound } from "../tournament/rounds";
import { StandingsTables } from "../tournament/standings";
import { nameOf, progressOf, roundName, titleOf } from "../tournament/words";
import { codesCsv, codesOf, type KeptCode, keepCodes } from "./codes";

const ONLY_THIS_MACHINE = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/;

interface PaperProps {
  view: TournamentView;
  title: string;
  /** Shown on the screen only. */
  tools?: ComponentChildren;
  hasLinks?: boolean;
  children: ComponentChildren;
}

function Paper({ view, title, tools, hasLinks, children }: PaperProps) {
  useTitle(`${title} · ${titleOf(view)}`);
  return (
    <article class="card stack paper">
      <div class="stack tools">
        <div class="row apart">
          <a href={tournamentPath(view.tournamentId)}>Back to the tournament</a>
          <Action class="primary" run={() => print()}>
            Print
          </Action>
        </div>
        {tools}
        {hasLinks && ONLY_THIS_MACHINE.test(location.hostname) && (
          <p class="warning">
            These links lead to {location.hostname}, which no other device can reach. Open this site by the address that
            the players use, and print from there. Codes that only this tab holds must be made anew there.
          </p>
        )}
      </div>
      <h1>
        {titleOf(view)}: {title.toLowerCase()}
      </h1>
      {children}
    </article>
  );
}

function Qr({ link, label }: { link: string; label: string }) {
  const { data, size } = useMemo(() => encode(link, { ecc: "M", border: 4 }), [link]);
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={label} shape-rendering="crispEdges">
      <path d={squares.join("")} />
    </svg>
  );
}

export function CodesPage({ id }: { id: string }) {
  const { cup, error } = useCup(id);
  if (!cup) return <Pending error={error} />;
  if (!cup.isOrganiser) return <DeadEnd>Only the organiser has the codes.</DeadEnd>;
  const { view } = cup;
  const codes = codesOf(view);
  const known = new Set(codes.map(({ entrant }) => entrant));
  const others = view.entrants.filter(
    (each) => !each.accountId && !each.withdrawn && !each.pending && !known.has(each.entrant),
  );

  async function reissue() {
    for (const { entrant } of others) keepCodes(id, [(await api.reissueEntryCode({ tournamentId: id, entrant })).code]);
  }

  const question = {
    title: `Replace ${counted(others.length, "code")}?`,
    text: "The codes that these players may already have will stop working.",
    yes: "Replace them",
  };
  const tools = (
    <>
      <p>
        {codes.length
          ? "Give each player their own slip or link. Only this tab of your browser holds these codes, so print or save them before you close it."
          : others.length
            ? "This tab of your browser holds no code, and the server cannot show one again."
            : "No entry waits to be claimed."}
      </p>
      <div class="row">
        {codes.length > 0 && <Action run={() => save(`${id}.codes.csv`, codesCsv(id, codes))}>Save as CSV</Action>}
        {others.length > 0 && (
          <Action run={reissue} confirm={question}>
            New codes for unclaimed entries that have none here: {others.length}
          </Action>
        )}
      </div>
    </>
  );
  return (
    <Paper view={view} title="Entry codes" tools={tools} hasLinks={codes.length > 0}>
      <ul class="slips">
        {codes.map((each) => (
          <Slip key={each.code} view={view} {...each} />
        ))}
      </ul>
    </Paper>
  );
}

function Slip({ view, name, email, code }: KeptCode & { view: TournamentView }) {
  const link = entryLink(view.tournamentId, code);
  const [subject, body] = [titleOf(view), `Open this link to claim your entry:\r\n${link}`].map(encodeURIComponent);
  return (
    <li>
      <Qr link={link} label={`QR code for ${name}`} />
      <div>
        <h2>{name}</h2>
        <p>{titleOf(view)}</p>
        <p class="code">{code}</p>
        <p class="hint">Scan this, or type the code at {location.origin + tournamentPath(view.tournamentId)}</p>
        <p class="row spaced tools">
          <a href={link} aria-label={`Link for ${name}`}>
            Link, to copy
          </a>
          {email && (
            <a href={`mailto:${encodeURIComponent(email).replace("%40", "@")}?subject=${subject}&body=${body}`}>
              Email it
            </a>
          )}
        </p>
      </div>
    </li>
  );
}

export function SheetsPage({ id }: { id: string }) {
  const { cup, error } = useCup(id);
  return cup ? <Sheets view={cup.view} /> : <Pending error={error} />;
}

function Sheets({ view }: { view: TournamentView }) {
  const { round, chooser } = useChosenRound(view);
  return (
    <Paper view={view} title="Table sheets" tools={chooser} hasLinks={round?.tables.some(({ gameId }) => gameId)}>
      {!round && <p>No round has been seated.</p>}
      {round?.tables.map((table) => (
        <Sheet key={table.table} view={view} round={round} table={table} />
      ))}
      {Boolean(round?.byes.length) && <p>Byes: {round?.byes.map((entrant) => nameOf(view, entrant)).join(", ")}</p>}
    </Paper>
  );
}

function Sheet({
  view,
  round,
  table: { table, seats, gameId },
}: {
  view: TournamentView;
  round: RoundView;
  table: RoundTableView;
}) {
  const rows = seats.map(({ entrant, score, forfeited }, index) => [
    `${index + 1}. ${nameOf(view, entrant)}`,
    forfeited ? "forfeit" : score,
    "",
  ]);
  return (
    <section class="sheet">
      <div class="row apart">
        <div>
          <h2>
            {capitalised(roundName(round))}, table {table}
          </h2>
          <p class="hint">
            {titleOf(view)}
            {round.deadline && `. Deadline ${when(round.deadline)}`}
          </p>
        </div>
        {gameId && <Qr link={location.origin + gamePath(gameId)} label={`QR code of the game at table ${table}`} />}
      </div>
      <Table headings={["Seat", "Final worth in forints", "Signature"]} rows={rows} />
    </section>
  );
}

export function StandingsPage({ id }: { id: string }) {
  const { cup, error } = useCup(id);
  if (!cup) return <Pending error={error} />;
  const { view } = cup;
  return (
    <Paper view={view} title="Standings">
      <p>
        {progressOf(view)}
        {view.champion > 0 && ` · Champion: ${nameOf(view, view.champion)}`}
      </p>
      {view.rounds.length ? <StandingsTables view={view} lines={view.standings} /> : <p>No round has been seated.</p>}
    </Paper>
  );
}
