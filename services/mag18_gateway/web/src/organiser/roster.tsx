// Entering players: a roster, which is previewed first, or one by one.
import { ColumnUse, newRequestId, type PreviewRosterResponse, type RosterColumn, type RosterLine } from "mag18-client";
import { useMemo, useRef, useState } from "preact/hooks";
import { Action, type Fields, Form } from "../kit/action";
import { api } from "../kit/api";
import { type Choice, Field, Select } from "../kit/fields";
import { useLoad } from "../kit/load";
import { counted, listed } from "../kit/words";
import { type Act, ActButton, ReasonField, report } from "../tournament/acts";
import type { Cup } from "../tournament/following";
import { keepCodes } from "./codes";
import { EntryFields } from "./entrant-acts";
import { optionalNumber } from "./settings";

/** More than the server takes, so it refuses a file that was cut short here. */
const MAX_BYTES_SENT = 3 * 2 ** 20;
const USES: Choice[] = [
  [ColumnUse.UNUSED, "Not used"],
  [ColumnUse.NAME, "Name"],
  [ColumnUse.EMAIL, "Email"],
  [ColumnUse.RATING, "Rating"],
  [ColumnUse.TIME_ZONE, "Time zone"],
  [ColumnUse.STATUS, "Status"],
];
const OPTION_FOR = new Map([
  [ColumnUse.EMAIL, "emailColumn"],
  [ColumnUse.RATING, "ratingColumn"],
  [ColumnUse.TIME_ZONE, "timeZoneColumn"],
  [ColumnUse.STATUS, "statusColumn"],
]);
const ENCODINGS: Choice[] = [
  ["", "Unicode"],
  ["cp1250", "Central European (cp1250)"],
  ["cp1252", "Western European (cp1252)"],
  ["cp1251", "Cyrillic (cp1251)"],
  ["mac_roman", "Western, from a Mac"],
  ["cp932", "Japanese (cp932)"],
];

interface Props {
  cup: Cup;
  reload(): Promise<void>;
}

interface RosterFile {
  id: string;
  name: string;
  bytes: Uint8Array;
}

/** `RosterOptions`, as far as the organiser has given them. */
interface Options {
  sheet?: string;
  nameColumns?: string[];
  keepLines?: number[];
  skipLines?: number[];
}

export function Roster({ cup, reload }: Props) {
  const [file, setFile] = useState<RosterFile>();
  const input = useRef<HTMLInputElement>(null);
  if (cup.isOver) return null;

  async function onChange() {
    const chosen = input.current?.files?.[0];
    if (!chosen) return;
    const bytes = new Uint8Array(await chosen.slice(0, MAX_BYTES_SENT).arrayBuffer());
    setFile({ id: newRequestId(), name: chosen.name, bytes });
  }

  function forgetChoice() {
    if (input.current) input.current.value = ""; // Or choosing the same file again, once mended, would do nothing.
  }

  function close() {
    forgetChoice();
    setFile(undefined);
  }

  const add: Act = {
    name: "Add the player",
    effect: `They get a code to claim${cup.view.rounds.length ? ", and play from the next round" : ""}.`,
    withoutReason: !cup.view.rounds.length,
    fields: <EntryFields />,
    async send(request, fields) {
      const [name, email, timeZone] = ["name", "email", "timeZone"].map(fields.text);
      const player = { name, email, timeZone, rating: optionalNumber(fields, "rating") };
      const answer = await api.enterPlayers({ ...request, player });
      keepCodes(request.tournamentId, answer.codes);
      return answer;
    },
  };
  return (
    <>
      <div class="row upload">
        <Field label="A roster: a CSV file or a workbook. You see it before anybody is entered.">
          <input ref={input} type="file" onClick={forgetChoice} onChange={onChange} />
        </Field>
        <ActButton view={cup.view} heading="One player" acts={() => [add]}>
          Add one player…
        </ActButton>
      </div>
      {file && <Preview key={file.id} cup={cup} reload={reload} file={file} close={close} />}
    </>
  );
}

function Preview({ cup: { view }, reload, file, close }: Props & { file: RosterFile; close(): void }) {
  const [encoding, setEncoding] = useState("");
  const [options, setOptions] = useState<Options>({});
  const request = { tournamentId: view.tournamentId, roster: file.bytes, encoding, options };
  const requestId = useMemo(newRequestId, [encoding, options]);
  const { value, error, isCurrent } = useLoad((call) => api.previewRoster(request, call), [requestId]);
  const change = (more: Options) => setOptions((old) => ({ ...old, ...more }));
  const wasRefused = useRef(false);
  wasRefused.current ||= error !== undefined;
  const canEnter = isCurrent && !error && value !== undefined && value.rows.length > 0 && !value.report?.faults.length;

  async function enter(fields: Fields) {
    if (!canEnter) return;
    const { codes } = await api.enterPlayers({ ...request, requestId, reason: fields.text("reason") });
    keepCodes(view.tournamentId, codes);
    report(`Entered: ${counted(codes.length, "player")}. Their codes are on the desk.`);
    close();
    await reload();
  }

  const names = options.nameColumns?.join(", ") ?? "";
  return (
    <section class="stack preview" aria-label="The roster" aria-busy={!isCurrent}>
      <h2>{file.name}</h2>
      <p role="alert" class="warning">
        {isCurrent && error?.message}
      </p>
      <details open={wasRefused.current}>
        <summary>Sheet, encoding and order of names</summary>
        <div class="settings">
          <Field label="Sheet of the workbook">
            <input
              placeholder={value?.report?.sheet}
              onChange={(event) => setOptions({ sheet: event.currentTarget.value })}
            />
          </Field>
          <Field label="Encoding of a CSV file">
            <Select choices={ENCODINGS} onChange={(event) => setEncoding(event.currentTarget.value)} />
          </Field>
          <Field label="Columns of the name, in order">
            <input
              key={names}
              defaultValue={names}
              placeholder="Such as B, A"
              onChange={(event) =>
                change({ nameColumns: event.currentTarget.value.match(/[^,\s]([^,]*[^,\s])?/g) ?? [] })
              }
            />
          </Field>
        </div>
      </details>
      {!value && !error && <p class="hint">Reading…</p>}
      {value && <Reading answer={value} options={options} change={change} isSettled={isCurrent && !error} />}
      <Form class="stack" submit={enter}>
        {view.rounds.length > 0 && <ReasonField />}
        <div class="row">
          <button type="submit" class="primary" disabled={!canEnter}>
            Enter {counted(value?.rows.length ?? 0, "player")}
          </button>
          <Action run={close}>Discard</Action>
        </div>
      </Form>
    </section>
  );
}

interface ReadingProps {
  answer: PreviewRosterResponse;
  options: Options;
  change(more: Options): void;
  /** Whether the answer is for these options. */
  isSettled: boolean;
}

function Reading({ answer: { report, rows }, options, change, isSettled }: ReadingProps) {
  const [chosen, setChosen] = useState<Record<string, ColumnUse>>({});
  if (!report) return null;
  const useOf = ({ letter, use }: RosterColumn) => (isSettled ? use : (chosen[letter] ?? use));

  function setUse(column: RosterColumn, use: ColumnUse) {
    const { letter } = column;
    const [from, to] = [OPTION_FOR.get(useOf(column)), OPTION_FOR.get(use)];
    const names = report?.columns.filter((each) => (each === column ? use : useOf(each)) === ColumnUse.NAME);
    const touchesName = [use, useOf(column)].includes(ColumnUse.NAME);
    setChosen({ ...(isSettled ? {} : chosen), [letter]: use });
    change({
      ...(from && { [from]: "-" }),
      ...(to && { [to]: letter }),
      ...(touchesName && { nameColumns: names?.map((each) => each.letter) }),
    });
  }

  function button(line: number, keeps: boolean) {
    const among = (lines: number[] | undefined, isIn: boolean) => [
      ...(lines ?? []).filter((each) => each !== line),
      ...(isIn ? [line] : []),
    ];
    const run = () =>
      change({ keepLines: among(options.keepLines, keeps), skipLines: among(options.skipLines, !keeps) });
    return (
      <Action class="small" aria-label={`${keeps ? "Keep" : "Leave out"} line ${line}`} run={run}>
        {keeps ? "Keep" : "Leave out"}
      </Action>
    );
  }

  const lines = (heading: string, some: RosterLine[], offers: boolean[]) =>
    some.length > 0 && (
      <div key={heading}>
        <h3>{heading}</h3>
        <ul class="entrants">
          {some.map(({ line, text, remark }) => (
            <li key={line} class="row">
              <p>
                Line {line}, <bdi>{text}</bdi>: {remark}
              </p>
              {offers.map((keeps) => button(line, keeps))}
            </li>
          ))}
        </ul>
      </div>
    );

  return (
    <>
      {report.sheet && (
        <p>
          The sheet “{report.sheet}” is read{report.otherSheets.length > 0 && `, and not ${listed(report.otherSheets)}`}
          .
        </p>
      )}
      <h3>Columns</h3>
      <div class="settings columns">
        {report.columns.map((column) => (
          <div key={column.letter}>
            <Field label={`Column ${column.letter}${column.heading && `: ${column.heading}`}`}>
              <select value={useOf(column)} onChange={(event) => setUse(column, Number(event.currentTarget.value))}>
                {USES.map(([use, label]) => (
                  <option value={use}>{label}</option>
                ))}
              </select>
            </Field>
            <p class="hint">{column.remark}</p>
          </div>
        ))}
      </div>
      {lines("Settle these before anybody is entered", report.faults, [true, false])}
      {lines("Worth a second look", report.warnings, [false])}
      {lines("Left out", report.leftOut, [true])}
      <h3>To be entered</h3>
      <ul class="entrants">
        {rows.map(({ line, player }) => (
          <li key={line} class="row">
            <p>
              <bdi>{player?.name}</bdi>
              <small class="hint">
                {[
                  `Line ${line}`,
                  player?.email,
                  player?.rating !== undefined && `rating ${player.rating}`,
                  player?.timeZone,
                ]
                  .filter(Boolean)
                  .join(" · ")}
              </small>
            </p>
            {button(line, false)}
          </li>
        ))}
      </ul>
    </>
  );
}
