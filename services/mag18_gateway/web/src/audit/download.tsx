// One file with all that an audit needs: the host's export, and in it this browser's receipts.
import { download, ExportFormat, TournamentExportFormat } from "mag18-client";
import { useState } from "preact/hooks";
import { Action } from "../kit/action";
import { api } from "../kit/api";
import { save } from "../kit/files";
import { receiptsFor } from "../kit/receipts";
import { navigate } from "../kit/router";
import { session } from "../kit/session";
import { handOver } from "./page";

interface Subject {
  kind: "game" | "tournament";
  id: string;
}

/** The receipts are read first, so that none is for an entry that came after the export. */
async function auditFile({ kind, id }: Subject): Promise<File> {
  const receipts = await receiptsFor(id);
  const parts =
    kind === "game"
      ? api.exportGame({ gameId: id, format: ExportFormat.EXPORT_FORMAT_AUDIT })
      : api.exportTournament({ tournamentId: id, format: TournamentExportFormat.AUDIT });
  const exported = JSON.parse(await (await download(parts)).text());
  return new File([JSON.stringify({ ...exported, receipts }, null, 1)], `${id}.audit.json`);
}

export function AuditDownload(subject: Subject) {
  const [saved, setSaved] = useState<File>();
  async function keep() {
    const file = await auditFile(subject);
    save(file.name, file);
    setSaved(file);
  }
  async function check() {
    const from = location.href;
    const file = await auditFile(subject);
    if (location.href !== from) return;
    handOver(file);
    navigate("/audit");
  }
  return (
    <div class="stack">
      <div class="row">
        <Action run={keep}>Audit file</Action>
        <Action run={check}>Check its signatures</Action>
      </div>
      <p class="hint">
        The audit file has the {subject.kind}’s signed history
        {session.value && ", and the host’s receipts for all that this browser saw of it"}. Keep it as your evidence.
      </p>
      {saved && (
        <>
          <p class="hint">To check the rules too, on your own machine:</p>
          <code>mag18 audit verify {saved.name}</code>
        </>
      )}
    </div>
  );
}
