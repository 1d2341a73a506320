// Every setting of a tournament, as a form.
import { create, type JsonObject, toJson } from "@bufbuild/protobuf";
import type { Duration } from "@bufbuild/protobuf/wkt";
import {
  OverduePolicy,
  TournamentFormat,
  TournamentScoring,
  type TournamentSettings,
  TournamentSettingsSchema,
} from "mag18-client";
import { useState } from "preact/hooks";
import type { Fields } from "../kit/action";
import { type Choice, Field, Select, Tick } from "../kit/fields";
import { Mistake } from "../kit/notices";
import { secondsOf } from "../kit/words";
import { TableSettingsFields, tableSettingsOf } from "../lobby/settings";
import { TIE_BREAKS } from "../tournament/words";

const SIZES = [2, 3, 4, 5, 6];
const FORMATS: Choice[] = [
  [TournamentFormat.SWISS, "Swiss: like points sit together"],
  [TournamentFormat.HEATS, "Heats: drawn so that few meet twice"],
  [TournamentFormat.LEAGUE, "League: groups play all games at once"],
];
const ENDINGS: Choice[] = [
  [0, "No final"],
  [1, "A final"],
  ...SIZES.map((tables): Choice => [tables, `${tables} semi-finals and a final`]),
];
const SCORINGS: Choice[] = [
  [TournamentScoring.BY_PLACE, "By place"],
  [TournamentScoring.BY_SHARE_OF_WORTH, "By share of the table's worth"],
];
const OVERDUE: Choice[] = [
  [OverduePolicy.SCORE_AS_THEY_STAND, "Score games as they stand"],
  [OverduePolicy.LEAVE_TO_REFEREE, "Leave them to a referee"],
];
const UNITS = [
  [86_400, "days"],
  [3600, "hours"],
  [60, "minutes"],
] as const;
const ORDINALS = ["First", "Second", "Third", "Fourth"];
const USUAL = create(TournamentSettingsSchema, {
  tableSize: 4,
  rounds: 3,
  promoted: 1,
  tieBreaks: [...TIE_BREAKS.keys()],
});

const FLAGS = {
  openRegistration: "Players may enter themselves, until the first round",
  publicNames: "Visitors with no account see the entrants' names and the announcements",
  cardboard: "Played on cardboard: no online games, and referees type in the scores",
  manualRounds: "Each round waits until I begin it",
  manualStart: "A seated round waits for a referee to start it",
  sameStartPrices: "All tables of a round get the same start prices",
  seedByRatings: "Seat the first round by this server's ratings, not the roster's",
};

export function SettingsFields({ initial = USUAL }: { initial?: TournamentSettings }) {
  const [format, setFormat] = useState(initial.format);
  const isLeague = format === TournamentFormat.LEAGUE;
  const flag = (name: keyof typeof FLAGS) => (
    <Tick name={name} initial={initial[name]}>
      {FLAGS[name]}
    </Tick>
  );
  return (
    <>
      <Field label="Title">
        <input name="title" required maxLength={100} autocomplete="off" defaultValue={initial.title} />
      </Field>
      <div class="settings">
        <Field label="Format">
          <Select
            name="format"
            choices={FORMATS}
            initial={initial.format}
            onChange={(event) => setFormat(Number(event.currentTarget.value))}
          />
        </Field>
        <Field label="Players at a table">
          <Select name="tableSize" choices={SIZES.map((size) => [size, `${size}`])} initial={initial.tableSize} />
        </Field>
        <div hidden={isLeague}>
          <Field label="Number of rounds">
            <input name="rounds" type="number" min={1} required={!isLeague} defaultValue={initial.rounds} />
          </Field>
        </div>
        <div hidden={!isLeague}>
          <Field label="How many of each group go up, and down">
            <input name="promoted" type="number" min={0} required={isLeague} defaultValue={initial.promoted} />
          </Field>
        </div>
        <Field label="Ends with">
          <Select name="ending" choices={ENDINGS} initial={endingOf(initial)} />
        </Field>
      </div>
      <div>
        {flag("openRegistration")}
        <Tick name="isPrivate" initial={initial.game?.private}>
          Private: only entrants and referees see it, and I approve those who enter themselves
        </Tick>
        {flag("publicNames")}
        {flag("cardboard")}
      </div>
      <details>
        <summary>Check-in, deadlines and seating</summary>
        <div class="settings">
          <Length name="checkInTime" label="Check-in before each round" initial={initial.checkInTime} unit={60} />
          <Length name="roundTime" label="Time for each round" initial={initial.roundTime} unit={3600} />
          <Field label="At a round's deadline">
            <Select name="overdue" choices={OVERDUE} initial={initial.overdue} />
          </Field>
        </div>
        {flag("manualRounds")}
        {flag("manualStart")}
        {flag("sameStartPrices")}
        {flag("seedByRatings")}
      </details>
      <details>
        <summary>Points and tie-breaks</summary>
        <Scoring initial={initial} />
      </details>
      <details>
        <summary>The games: variants, clock and undo</summary>
        <div class="stack">
          <TableSettingsFields initial={initial.game} />
        </div>
      </details>
    </>
  );
}

function Scoring({ initial }: { initial: TournamentSettings }) {
  const breaks: Choice[] = [...[...TIE_BREAKS].map(([each, { heading }]): Choice => [each, heading]), [0, "None"]];
  return (
    <div class="settings">
      <Field label="Points">
        <Select name="scoring" choices={SCORINGS} initial={initial.scoring} />
      </Field>
      <Field label="Points for a bye">
        <input
          name="byePoints"
          type="number"
          min={0}
          step="any"
          placeholder="A table's mean"
          defaultValue={initial.byePoints}
        />
      </Field>
      <Field label="Count only the best … results">
        <input name="bestResults" type="number" min={0} placeholder="All" defaultValue={initial.bestResults || ""} />
      </Field>
      {SIZES.map((size) => (
        <Field label={`Points by place at a table of ${size}, with spaces between`}>
          <input
            name={`placePoints${size}`}
            placeholder="Equal steps from 6 to 0"
            autocomplete="off"
            defaultValue={initial.placePoints.find(({ points }) => points.length === size)?.points.join(" ")}
          />
        </Field>
      ))}
      {ORDINALS.map((ordinal, index) => (
        <Field label={`${ordinal} tie-break`}>
          <Select
            name="tieBreaks"
            choices={index ? breaks : breaks.slice(0, -1)}
            initial={initial.tieBreaks[index] ?? 0}
          />
        </Field>
      ))}
    </div>
  );
}

function Length({ name, label, initial, unit }: { name: string; label: string; initial?: Duration; unit: number }) {
  const seconds = secondsOf(initial);
  const shownIn = seconds ? (UNITS.find(([each]) => seconds % each === 0)?.[0] ?? 60) : unit;
  return (
    <div class="length">
      <Field label={label}>
        <input name={name} type="number" min={0} step="any" placeholder="None" defaultValue={seconds / shownIn || ""} />
      </Field>
      <Select name={`${name}Unit`} aria-label={`Unit: ${label.toLowerCase()}`} choices={UNITS} initial={shownIn} />
    </div>
  );
}

const endingOf = (settings: TournamentSettings) => settings.semiFinalTables || Number(settings.final);

export const optionalNumber = (fields: Fields, name: string) => (fields.text(name) ? fields.number(name) : undefined);

export function settingsIn(fields: Fields): TournamentSettings {
  function length(name: string) {
    const seconds = Math.round(fields.number(name) * fields.number(`${name}Unit`));
    return seconds ? { seconds: BigInt(seconds) } : undefined;
  }
  const ending = fields.number("ending");
  return create(TournamentSettingsSchema, {
    ...Object.fromEntries(Object.keys(FLAGS).map((name) => [name, fields.has(name)])),
    title: fields.text("title").trim(),
    format: fields.number("format"),
    tableSize: fields.number("tableSize"),
    rounds: optionalNumber(fields, "rounds"),
    promoted: optionalNumber(fields, "promoted"),
    final: ending > 0,
    semiFinalTables: ending > 1 ? ending : 0,
    checkInTime: length("checkInTime"),
    roundTime: length("roundTime"),
    overdue: fields.number("overdue"),
    scoring: fields.number("scoring"),
    byePoints: optionalNumber(fields, "byePoints"),
    bestResults: fields.number("bestResults"),
    placePoints: SIZES.flatMap((size) => placePoints(fields.text(`placePoints${size}`), size)),
    tieBreaks: fields.all("tieBreaks").map(Number).filter(Boolean),
    game: { ...tableSettingsOf(fields), private: fields.has("isPrivate") },
  });
}

/** Reads "6 4 2 0", "6, 4, 2, 0" and "6/4/2,5/0". */
function placePoints(text: string, size: number): { points: number[] }[] {
  if (!text.trim()) return [];
  const parts = text.trim().split(/[\s/;]/.test(text.trim()) ? /,?[\s/;]+/ : ",");
  const points = parts.map((part) => Number(part.replace(",", ".")));
  if (points.length === size && parts.every(Boolean) && points.every(Number.isFinite)) return [{ points }];
  throw new Mistake(`A table of ${size} needs ${size} figures for its points by place, and has "${text}".`);
}

/** The names of the settings that differ. Only those are sent, so that another's change meanwhile is not undone. */
export function changedFields(old: TournamentSettings, now: TournamentSettings): string[] {
  const [before, after] = [flattened(old), flattened(now)];
  return Object.keys({ ...before, ...after }).filter(
    (name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]),
  );
}

function flattened(settings: TournamentSettings): JsonObject {
  const placePoints = settings.placePoints.toSorted((a, b) => a.points.length - b.points.length);
  const sorted = { ...settings, placePoints, final: endingOf(settings) > 0 };
  const { game, ...own } = toJson(TournamentSettingsSchema, sorted, { useProtoFieldName: true }) as JsonObject;
  const ofGame = Object.entries(game ?? {}).map(([name, value]) => [
    `game.${name}`,
    Array.isArray(value) ? value.toSorted() : value,
  ]);
  return { ...own, ...Object.fromEntries(ofGame) };
}
