// What is agreed for a table, as the fields of a form. The server judges how they go together.
import type { MessageInitShape } from "@bufbuild/protobuf";
import {
  type Clock,
  type ClockSchema,
  ExpiryPolicy,
  type TableSettings,
  type TableSettingsSchema,
  UndoPolicy,
} from "mag18-client";
import { useState } from "preact/hooks";
import type { Fields } from "../kit/action";
import { type Choice, Field, Select, Tick } from "../kit/fields";
import { OPTIONS, secondsOf } from "../kit/words";

export type SettingsInit = MessageInitShape<typeof TableSettingsSchema>;

const CLOCKS: Choice[] = [
  ["", "No clock"],
  ["liveClock", "Live: a bank of time"],
  ["slowClock", "Slow: a limit for each move"],
];
const UNDO: Choice[] = [
  [UndoPolicy.BY_AGREEMENT, "By agreement"],
  [UndoPolicy.FREE, "Until others move"],
  [UndoPolicy.OFF, "Never"],
];
const EXPIRY: Choice[] = [
  [ExpiryPolicy.NEUTRAL_MOVE, "A neutral move is made"],
  [ExpiryPolicy.FORFEIT, "The seat is forfeited"],
  [ExpiryPolicy.FLAG, "The seat is only flagged"],
];

/** All but whether the game is private. */
export function TableSettingsFields({ initial }: { initial?: TableSettings }) {
  return (
    <>
      <PaceFields initial={initial} />
      <details>
        <summary>Variants</summary>
        {[...OPTIONS].map(([option, name]) => (
          <Tick key={option} name="option" value={option} initial={initial?.options.includes(option)}>
            {name}
          </Tick>
        ))}
      </details>
      <Tick name="rated" initial={initial?.rated}>
        Rated: the result counts towards the players' ratings
      </Tick>
      <Tick name="requireSignatures" initial={initial?.requireSignatures}>
        Only signed moves are accepted
      </Tick>
      <Tick name="publicChat" initial={initial?.publicChat}>
        Visitors with no account may read the chat
      </Tick>
    </>
  );
}

/** The clock, and when moves may be taken back. */
export function PaceFields({ initial }: { initial?: TableSettings }) {
  const [clock, setClock] = useState<string>(initial?.clock?.kind.case ?? "");
  return (
    <div class="pairs">
      <Field label="Clock">
        <Select
          name="clock"
          choices={CLOCKS}
          initial={clock}
          onChange={(event) => setClock(event.currentTarget.value)}
        />
      </Field>
      <Field label="Undo">
        <Select name="undo" choices={UNDO} initial={initial?.undo} />
      </Field>
      {clock === "liveClock" && <LiveFields initial={initial?.clock} />}
      {clock === "slowClock" && <SlowFields initial={initial?.clock} />}
      {clock && (
        <div class="both">
          <Field label="When time runs out">
            <Select name="onExpiry" choices={EXPIRY} initial={initial?.onExpiry} />
          </Field>
        </div>
      )}
    </div>
  );
}

function LiveFields({ initial }: { initial?: Clock }) {
  const live = initial?.kind.case === "liveClock" ? initial.kind.value : undefined;
  return (
    <>
      <Amount
        label="Minutes for the whole game"
        name="bank"
        initial={live ? secondsOf(live.bank) / 60 : 30}
        step="any"
      />
      <Amount label="Seconds gained with each move" name="increment" initial={live ? secondsOf(live.increment) : 10} />
    </>
  );
}

function SlowFields({ initial }: { initial?: Clock }) {
  const slow = initial?.kind.case === "slowClock" ? initial.kind.value : undefined;
  return (
    <>
      <Amount label="Hours for each move" name="limit" initial={slow ? secondsOf(slow.limit) / 3600 : 24} step="any" />
      <Amount label="Days of holiday" name="holidayDays" initial={slow?.holidayDays ?? 14} />
      <Amount label="The night begins at (hour)" name="quietFromHour" initial={slow?.quietFromHour ?? 23} />
      <Amount label="Hours that do not count each night" name="quietHours" initial={slow?.quietHours ?? 8} />
    </>
  );
}

/** The largest is only what any of these fields can carry. The server has the true limits. */
function Amount({ label, name, initial, step }: { label: string; name: string; initial: number; step?: "any" }) {
  return (
    <Field label={label}>
      <input name={name} type="number" required min={0} max={9_999_999} step={step} defaultValue={initial} />
    </Field>
  );
}

export function tableSettingsOf(fields: Fields) {
  return {
    options: fields.all("option").map(Number),
    undo: fields.number("undo"),
    clock: clockOf(fields),
    onExpiry: fields.number("onExpiry"),
    rated: fields.has("rated"),
    requireSignatures: fields.has("requireSignatures"),
    publicChat: fields.has("publicChat"),
  } satisfies SettingsInit;
}

function clockOf(fields: Fields): MessageInitShape<typeof ClockSchema> | undefined {
  const time = (name: string, unitSeconds: number) => ({
    seconds: BigInt(Math.round(fields.number(name) * unitSeconds)),
  });
  if (fields.text("clock") === "liveClock") {
    return { kind: { case: "liveClock", value: { bank: time("bank", 60), increment: time("increment", 1) } } };
  }
  if (fields.text("clock") !== "slowClock") return undefined;
  const value = {
    limit: time("limit", 3600),
    quietFromHour: fields.number("quietFromHour"),
    quietHours: fields.number("quietHours"),
    holidayDays: fields.number("holidayDays"),
  };
  return { kind: { case: "slowClock", value } };
}
