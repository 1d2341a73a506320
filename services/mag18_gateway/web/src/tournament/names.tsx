// Entrants by name, and finding one among many.
import type { TournamentView } from "mag18-client";
import { useState } from "preact/hooks";
import { Field } from "../kit/fields";
import { isMe } from "../kit/session";
import { nameOf } from "./words";

const FEW = 12;
const MAX_AT_FIRST = 100;

export const handleOf = (view: TournamentView, entrant: number) =>
  view.handles[view.entrants[entrant - 1]?.accountId ?? ""] ?? "";

/** With the handle that they play under, where that is another. */
export function Name({ view, entrant }: { view: TournamentView; entrant: number }) {
  const [who, handle] = [view.entrants[entrant - 1], handleOf(view, entrant)];
  const tags = [isMe(who) && "you", who?.disqualified ? "disqualified" : who?.withdrawn && "withdrawn"];
  return (
    <>
      <bdi>{who?.name}</bdi>
      {handle && handle !== who?.name && [" ", <bdi class="hint">({handle})</bdi>]}
      {tags.map((tag) => tag && [" ", <span class="tag">{tag}</span>])}
    </>
  );
}

const plain = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** The items in which a sought name or handle occurs. Put `finder` above them, and `more` below. */
export function useFinder<Item>(view: TournamentView, items: Item[], entrantsOf: (item: Item) => number[]) {
  const [sought, setSought] = useState("");
  const [showsAll, setShowsAll] = useState(false);
  const matches = (entrant: number) =>
    plain(`${nameOf(view, entrant)} ${handleOf(view, entrant)}`).includes(plain(sought));
  const found = sought ? items.filter((item) => entrantsOf(item).some(matches)) : items;
  const shown = showsAll ? found : found.slice(0, MAX_AT_FIRST);
  const finder = (view.entrants.length > FEW || sought) && (
    <Field label="Find a player">
      <input type="search" value={sought} onInput={(event) => setSought(event.currentTarget.value)} />
    </Field>
  );
  const more = shown.length < found.length && (
    <button type="button" class="quiet" onClick={() => setShowsAll(true)}>
      Show all {found.length}
    </button>
  );
  return { shown, finder, more: more || (sought && !found.length && <p class="hint">Nobody here has that name.</p>) };
}
