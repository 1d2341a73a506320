// Bringing a game over from 18xx.games.
import { type ImportGameResponse, OldRule } from "mag18-client";
import { useState } from "preact/hooks";
import { type Fields, Form } from "../kit/action";
import { api } from "../kit/api";
import { Field, Tick } from "../kit/fields";
import { gamePath, navigate } from "../kit/router";
import { listed, word } from "../kit/words";
import { TitleField } from "./new-game";
import { PaceFields, tableSettingsOf } from "./settings";

/** As much as a request can carry. That is more than an import may have, so the server refuses a longer file by name. */
const MAX_BYTES = 4 * 1024 * 1024;

export function ImportGame() {
  const [imported, setImported] = useState<ImportGameResponse>();

  /** Every seat is left empty, and the host fills them at the table. */
  async function submit(fields: Fields, form: HTMLFormElement) {
    setImported(undefined);
    const answer = await api.importGame({
      file: new Uint8Array((await fields.file("file")?.slice(0, MAX_BYTES).arrayBuffer()) ?? new ArrayBuffer(0)),
      title: fields.text("title"),
      settings: { ...tableSettingsOf(fields), private: fields.has("isPrivate") },
      hotseat: true,
    });
    if (!answer.notes.length && !answer.oldRules.length) return navigate(gamePath(answer.result.gameId));
    (form.elements.namedItem("file") as HTMLInputElement).value = "";
    setImported(answer);
  }

  return (
    <details class="card">
      <summary>Import a game from 18xx.games</summary>
      <Form class="stack" aria-label="Import" submit={submit}>
        <Field label="The game's data, as a JSON file">
          <input name="file" type="file" required />
        </Field>
        <TitleField />
        <PaceFields />
        <Tick name="isPrivate" initial>
          Keep it private
        </Tick>
        <button type="submit">Import</button>
        <div role="status">{imported && <Remarks imported={imported} />}</div>
      </Form>
    </details>
  );
}

function Remarks({ imported: { result, notes, oldRules } }: { imported: ImportGameResponse }) {
  return (
    <div class="news stack">
      {oldRules.length > 0 && <p>It was played by old rules: {listed(oldRules.map((rule) => word(OldRule, rule)))}.</p>}
      {notes.map((note) => (
        <p key={note}>{note}</p>
      ))}
      <a href={gamePath(result?.gameId ?? "")}>Go to the imported game</a>
    </div>
  );
}
