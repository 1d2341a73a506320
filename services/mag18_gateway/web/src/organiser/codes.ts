// The one-time codes that this tab has been given. The server cannot show them again, so they outlast a reload.
import { signal } from "@preact/signals";
import type { EntryCode, TournamentView } from "mag18-client";
import { session } from "../kit/session";
import { entryLink } from "../tournament/entering";

const KEY = "mag18.codes";

export type KeptCode = Pick<EntryCode, "entrant" | "name" | "email" | "code">;

interface Kept {
  accountId?: string;
  byTournament: Record<string, KeptCode[]>;
}

const kept = signal<Kept>(JSON.parse(sessionStorage.getItem(KEY) ?? "null") ?? { byTournament: {} });

session.subscribe((now) => {
  if (now?.accountId !== kept.peek().accountId) kept.value = { accountId: now?.accountId, byTournament: {} };
});
kept.subscribe((now) => sessionStorage.setItem(KEY, JSON.stringify(now)));

export function changeCodes(tournamentId: string, change: (codes: KeptCode[]) => KeptCode[]): void {
  const { accountId, byTournament } = kept.peek();
  kept.value = {
    accountId,
    byTournament: { ...byTournament, [tournamentId]: change(byTournament[tournamentId] ?? []) },
  };
}

export function keepCodes(tournamentId: string, codes: (EntryCode | undefined)[]): void {
  const fresh = codes
    .filter((each) => !!each)
    .map(({ entrant, name, email, code }) => ({ entrant, name, email, code }));
  const renewed = new Set(fresh.map(({ entrant }) => entrant));
  changeCodes(tournamentId, (old) => [...old.filter(({ entrant }) => !renewed.has(entrant)), ...fresh]);
}

/** Those that are still to be claimed, by entrant. */
export function codesOf({ tournamentId, entrants }: TournamentView): KeptCode[] {
  const codes = new Map(kept.value.byTournament[tournamentId]?.map((each) => [each.entrant, each]));
  return entrants.flatMap(({ entrant, name, accountId, withdrawn }) => {
    const code = codes.get(entrant);
    return code && !accountId && !withdrawn ? { ...code, name } : [];
  });
}

/** For a mail merge. A spreadsheet takes no cell of it for a formula. */
export function codesCsv(tournamentId: string, codes: KeptCode[]): string {
  const cell = (text: string) => `"${text.replace(/^(?=\s*[=+\-@])/, "'").replaceAll('"', '""')}"`;
  const rows = codes.map(({ entrant, name, email, code }) => [
    `${entrant}`,
    name,
    email,
    code,
    entryLink(tournamentId, code),
  ]);
  return `\uFEFF${[["Entrant", "Name", "Email", "Code", "Link"], ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}
