// All that has happened, with who did it and why, and the files that show it.
import { download, TournamentExportFormat, type TournamentView } from "mag18-client";
import { useEffect, useRef } from "preact/hooks";
import { AuditDownload } from "../audit/download";
import { Action } from "../kit/action";
import { api } from "../kit/api";
import { save } from "../kit/files";
import { Paged, usePages } from "../kit/paged";
import { logInPath, tournamentPath } from "../kit/router";
import { session } from "../kit/session";
import { when } from "../kit/words";
import type { Cup } from "./following";

export function History({ view }: { view: TournamentView }) {
  if (session.value) return <Entries view={view} />;
  return (
    <p>
      <a href={logInPath()}>Log in</a> to read the history.
    </p>
  );
}

function Entries({ view: { tournamentId, version } }: { view: TournamentView }) {
  const pages = usePages(
    (page, options) => api.listTournamentHistory({ tournamentId, newestFirst: true, ...page }, options),
    (answer) => answer.entries,
    [],
  );
  const first = useRef(version);
  useEffect(() => void (version !== first.current && pages.reload()), [version]);
  return (
    <Paged pages={pages} whenEmpty="Nothing has happened.">
      {(entries) => (
        <ol class="happened">
          {entries.map(({ version, time, handle, lines }) => (
            <li key={version}>
              {lines.map((line) => (
                <p>{line}</p>
              ))}
              <small class="hint">
                {when(time)}, {handle ? ["by ", <bdi>{handle}</bdi>] : "by the server"}
              </small>
            </li>
          ))}
        </ol>
      )}
    </Paged>
  );
}

export function Files({ cup: { view, me, isReferee } }: { cup: Cup }) {
  const { tournamentId } = view;
  const saving = (ending: string, format: TournamentExportFormat) => async () =>
    save(`${tournamentId}.${ending}`, await download(api.exportTournament({ tournamentId, format })));
  return (
    <>
      <h3>To print</h3>
      <p class="row spaced">
        <a href={`${tournamentPath(tournamentId)}/standings`}>Print the standings</a>
        <a href={`${tournamentPath(tournamentId)}/sheets`}>Print table sheets</a>
      </p>
      <h3>For a spreadsheet</h3>
      <div class="row">
        <Action run={saving("standings.csv", TournamentExportFormat.STANDINGS)}>Standings as CSV</Action>
        <Action run={saving("tables.csv", TournamentExportFormat.TABLES)}>Tables as CSV</Action>
      </div>
      <h3>For an audit</h3>
      {me || isReferee ? (
        <AuditDownload kind="tournament" id={tournamentId} />
      ) : (
        <p class="hint">Entrants and referees can download the audit file.</p>
      )}
    </>
  );
}
