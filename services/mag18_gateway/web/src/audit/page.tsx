// Checking an audit file in the browser. The file is sent nowhere.
import type { AuditFailure } from "mag18-client";
import { useLayoutEffect, useState } from "preact/hooks";
import { Action, type Fields, Form } from "../kit/action";
import { Field } from "../kit/fields";
import { save } from "../kit/files";
import { sentenceOf } from "../kit/notices";
import { useTitle } from "../kit/page";
import { Sections } from "../kit/sections";
import { check, type Sound } from "./check";
import { Verdict } from "./verdict";

let handedOver: File | undefined;

/** Has the page begin with this file, when it is next opened. */
export function handOver(file: File): void {
  handedOver = file;
}

interface Asked {
  file: File;
  keys: string;
}

export function AuditPage() {
  useTitle("Check an audit file");
  const [fetched] = useState(handedOver);
  const [asked, setAsked] = useState<Asked | undefined>(fetched && { file: fetched, keys: "" });
  const [answer, setAnswer] = useState<{ asked: Asked; found: Sound | AuditFailure | string }>();
  handedOver = undefined;

  useLayoutEffect(() => {
    if (!asked) return;
    const wanted = new AbortController();
    void check(asked.file, asked.keys, wanted.signal)
      .catch((error) => (wanted.signal.aborted ? "" : sentenceOf(error)))
      .then((found) => wanted.signal.aborted || setAnswer({ asked, found }));
    return () => wanted.abort();
  }, [asked]);

  function submit(fields: Fields) {
    const file = fields.file("file") ?? fetched;
    setAsked(file && { file, keys: fields.text("keys") });
  }

  const found = answer?.asked === asked ? answer?.found : undefined;
  return (
    <Sections heading="Check an audit file">
      <div role="status">
        {asked && !found && (
          <p class="card">
            Checking <bdi>{asked.file.name}</bdi>… That takes some seconds for each game.
          </p>
        )}
        {typeof found === "string" && <p class="card warning">{found}</p>}
      </div>
      {asked && typeof found === "object" && (
        <Verdict name={asked.file.name} found={found}>
          {asked.file === fetched && <Action run={() => save(fetched.name, fetched)}>Save this file</Action>}
        </Verdict>
      )}
      <Form class="card stack" submit={submit}>
        <p>
          A game’s <b>More</b> tab and a tournament’s page have its audit file. It is checked in this browser, and sent
          nowhere.
        </p>
        <Field label={fetched ? "Another audit file" : "The audit file"}>
          <input
            name="file"
            type="file"
            required={!fetched}
            onChange={(event) => event.currentTarget.form?.requestSubmit()}
          />
        </Field>
        <Field label="The host’s public key, if you were given it beforehand">
          <textarea name="keys" rows={2} spellcheck={false} placeholder="mag18-public-…" />
        </Field>
        <div class="row">
          <button type="submit" class="primary">
            Check
          </button>
        </div>
      </Form>
    </Sections>
  );
}
