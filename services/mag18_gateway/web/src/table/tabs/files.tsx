// The game as files, and as a copy to play on in.
import { download, ExportFormat } from "mag18-client";
import { useState } from "preact/hooks";
import { AuditDownload } from "../../audit/download";
import { Action } from "../../kit/action";
import { api } from "../../kit/api";
import { save } from "../../kit/files";
import type { Game } from "../game";
import { ForkButton } from "../interludes";

export function Files({ game }: { game: Game }) {
  const { id: gameId, head } = game;
  const [remarks, setRemarks] = useState<string[]>([]);

  async function* exported(format: ExportFormat) {
    for await (const part of api.exportGame({ gameId, format })) {
      if (!part.chunk?.offset) setRemarks([...part.problems.map(({ sentence }) => sentence), ...part.notes]);
      yield part;
    }
  }

  const saving = (name: string, format: ExportFormat) => async () => save(name, await download(exported(format)));
  return (
    <>
      <h3>Files</h3>
      <div class="row">
        {head.position && <Action run={saving(`${gameId}.csv`, ExportFormat.EXPORT_FORMAT_LEDGER)}>Ledger</Action>}
        {head.position && (
          <Action run={saving(`${gameId}.json`, ExportFormat.EXPORT_FORMAT_18XX)}>For 18xx.games</Action>
        )}
        {head.position && !game.past.value && <ForkButton game={game} />}
      </div>
      <div role="status">
        {remarks.map((remark) => (
          <p class="news">{remark}</p>
        ))}
      </div>
      <AuditDownload kind="game" id={gameId} />
    </>
  );
}
