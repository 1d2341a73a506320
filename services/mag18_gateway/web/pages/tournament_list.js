// The lobby's list of tournaments, and claiming an entry in one that is not listed.
import { call, command } from "../lib/api.js";
import { field, fill, form, h } from "../lib/dom.js";
import { capitalised, counted, word } from "../lib/words.js";

export const titleOf = ({ settings }) => settings.title || "A tournament";

export function progressOf({ progress: { status, entrants, round, tables, settledTables } }) {
  const isUnderWay = status === "TOURNAMENT_STATUS_UNDER_WAY";
  const stage = isUnderWay ? `round ${round}, ${settledTables} of ${counted(tables, "table")} done` : word(status, "TOURNAMENT_STATUS");
  return `${capitalised(stage)} · ${counted(entrants, "player")}`;
}

export const claimFields = () => [
  field("Entry code", h("input", { name: "code", required: true, autocomplete: "off", placeholder: "XXXX-XXXX-XXXX-XXXX" })),
  h("button.primary", "Claim"),
];

export function tournamentShelf() {
  const content = h("div");
  const row = (each) =>
    h("li", h("a", { href: `#/tournament/${each.tournamentId}` }, h("strong", titleOf(each)), h("span.hint", progressOf(each))));

  async function refresh() {
    const pages = await Promise.all([true, false].map((mine) => call("TournamentService/ListTournaments", { mine })));
    const all = new Map(pages.flatMap((page) => page.tournaments).map((each) => [each.tournamentId, each]));
    fill(content, all.size ? h("ul.links", [...all.values()].map(row)) : h("p.hint", "None has been announced."));
  }

  async function claim({ tournament, code }) {
    const tournamentId = tournament.trim().split("/").at(-1);
    await command("TournamentService/ClaimEntry", { tournamentId, code });
    location.hash = `#/tournament/${tournamentId}`;
  }

  const which = field("The tournament's id or link", h("input", { name: "tournament", required: true, autocomplete: "off" }));
  const claiming = h("details", h("summary", "I have an entry code"), form(".stack", claim, which, claimFields()));
  return { refresh, element: h("section.card.stack", h("h2", "Tournaments"), content, claiming) };
}
