// How seats and companies have fared in the deployment's games.
import type { PlaceStatistics } from "mag18-client";
import { useState } from "preact/hooks";
import { api } from "../kit/api";
import { Field, Select } from "../kit/fields";
import { useLoad } from "../kit/load";
import { Pending, useTitle } from "../kit/page";
import { Sections } from "../kit/sections";
import { Table } from "../kit/table";
import { capitalised, counted } from "../kit/words";
import { LINKS } from "./words";

const FILTERS = [
  ["all", "All finished public games"],
  ["playedOut", "Those played to the end"],
  ["rated", "Rated ones"],
  ["rated playedOut", "Rated ones played to the end"],
] as const;

export function Statistics() {
  useTitle("Statistics");
  const [filter, setFilter] = useState("all");
  const request = { rated: filter.includes("rated"), playedOut: filter.includes("playedOut") };
  const { value, error, isCurrent } = useLoad((options) => api.getStatistics(request, options), [filter]);
  if (!value) return <Pending error={error} />;
  return (
    <Sections heading="Statistics" links={LINKS}>
      <section class="card stack">
        <Field label="Count">
          <Select choices={FILTERS} onChange={(event) => setFilter(event.currentTarget.value)} />
        </Field>
        <p role="status">{isCurrent ? (error?.message ?? `${counted(value.games, "game")}.`) : "Counting…"}</p>
        <p class="hint">
          A company counts for whoever owned or directed it at the end. Players who share a place share its figures.
        </p>
      </section>
      {!error &&
        value.playerCounts.map(({ players, games, seats, minors, majors }) => (
          <section key={players} class="card stack" aria-busy={!isCurrent}>
            <h2>
              {players} players <span class="hint">{counted(games, "game")}</span>
            </h2>
            <div class="fared">
              <Fared heading="Seat" rows={seats} />
              <Fared heading="Major" rows={majors} />
              <Fared heading="Minor" rows={minors} />
            </div>
          </section>
        ))}
    </Sections>
  );
}

function Fared({ heading, rows }: { heading: string; rows: PlaceStatistics[] }) {
  const had = rows.filter(({ games }) => games);
  if (!had.length) return null;
  return (
    <Table
      headings={[heading, "Games", "Won", "Mean place"]}
      rows={had.map(({ name, games, wins, meanPlace }) => [
        capitalised(name),
        games,
        `${Math.round((100 * wins) / games)}%`,
        meanPlace.toFixed(2),
      ])}
    />
  );
}
