import { FeedEventKind, FeedEventKindSchema, WebhookStyle, type WebhookSubject } from "mag18-client";
import { useState } from "preact/hooks";
import { type Fields, Form } from "../kit/action";
import { api } from "../kit/api";
import { Field, Select, Tick } from "../kit/fields";
import { Mistake } from "../kit/notices";
import { capitalised, listed, word } from "../kit/words";
import { Secret } from "./secret";

export const STYLES = new Map([
  [WebhookStyle.DISCORD, "Discord"],
  [WebhookStyle.SLACK, "Slack"],
  [WebhookStyle.JSON, "Signed JSON"],
]);

const KINDS = FeedEventKindSchema.values.map(({ number }) => number).filter(Boolean);

export function NewWebhook({ hosts, onMade }: { hosts: string[]; onMade: () => Promise<void> }) {
  const [secrets, setSecrets] = useState<string[]>([]);
  async function submit(fields: Fields, form: HTMLFormElement) {
    const { secret } = await api.createWebhook({
      url: fields.text("url").trim(),
      style: fields.number("style"),
      subject: { subject: subjectAt(fields.text("subject").trim()) },
      kinds: fields.all("kind").map(Number),
      mentionOthers: fields.has("mentionOthers"),
    });
    if (secret) setSecrets([...secrets, secret]);
    form.reset();
    await onMade();
  }
  return (
    <Form class="card stack" submit={submit}>
      <h2>Add a webhook</h2>
      <div class="row">
        <Field label="Post to this URL">
          <input name="url" type="url" required autocomplete="off" placeholder="https://" />
        </Field>
        <Field label="Style">
          <Select name="style" choices={[...STYLES]} />
        </Field>
      </div>
      <p class="hint">This site allows {listed(hosts)}. The URL is not shown again.</p>
      <Field label="News of">
        <input name="subject" autocomplete="off" placeholder="Your own games" />
      </Field>
      <p class="hint">Leave that empty, or paste the address of a game, a tournament or a player’s profile.</p>
      <details>
        <summary>Only some kinds of news</summary>
        <div class="kinds">
          {KINDS.map((kind) => (
            <Tick key={kind} name="kind" value={kind}>
              {capitalised(word(FeedEventKind, kind))}
            </Tick>
          ))}
        </div>
      </details>
      <Tick name="mentionOthers">Also mention other players who have asked for that</Tick>
      <div class="row">
        <button type="submit" class="primary">
          Add webhook
        </button>
      </div>
      {secrets.map((secret) => (
        <Secret key={secret} text={secret}>
          Your program checks each post’s signature with this secret. It is not shown again.
        </Secret>
      ))}
    </Form>
  );
}

const SUBJECTS = { games: "gameId", tournaments: "tournamentId", players: "accountId" } as const;

function subjectAt(address: string): WebhookSubject["subject"] | undefined {
  if (!address) return undefined;
  const [, kind, id] = address.match(/\/(games|tournaments|players)\/([^/?#]+)/) ?? [];
  if (!id) throw new Mistake(`Paste a page’s address, such as ${location.origin}/games/ID, or leave “News of” empty.`);
  return { case: SUBJECTS[kind as keyof typeof SUBJECTS], value: new URLSearchParams(`id=${id}`).get("id") ?? "" };
}
