// The account's webhooks, and how their posts have fared.
import { timestampMs } from "@bufbuild/protobuf/wkt";
import { FeedEventKind, type Mentions, type Webhook, WebhookStyle, type WebhookSubject } from "mag18-client";
import { useState } from "preact/hooks";
import { Action, type Fields, Form } from "../kit/action";
import { api } from "../kit/api";
import { Field } from "../kit/fields";
import { useLoad } from "../kit/load";
import { gamePath, tournamentPath } from "../kit/router";
import { isMe } from "../kit/session";
import { Table } from "../kit/table";
import { useEvery } from "../kit/timing";
import { counted, when, word } from "../kit/words";
import { NewWebhook, STYLES } from "./new-webhook";

const LOOK_AGAIN_MS = 5000;

export function Webhooks() {
  const { value, error, reload } = useLoad((options) => api.listWebhooks({}, options), []);
  useEvery(LOOK_AGAIN_MS, () => document.hidden || reload());
  if (!value) return <p class="card">{error?.message ?? "Loading…"}</p>;
  const { webhooks, allowedHosts, mentions } = value;
  return (
    <>
      <section class="card stack">
        <h2>Webhooks</h2>
        <p>A webhook posts news, such as your turns, to Discord, Slack or a program.</p>
        {!allowedHosts.length && (
          <p class="warning">They are off on this site. Whoever runs it can allow hosts with MAG18_WEBHOOK_HOSTS.</p>
        )}
        {!webhooks.length && <p class="hint">You have none.</p>}
        <ul class="items">
          {webhooks.map((webhook) => (
            <WebhookRow key={webhook.webhookId} webhook={webhook} reload={reload} />
          ))}
        </ul>
      </section>
      {allowedHosts.length > 0 && (
        <>
          <NewWebhook hosts={allowedHosts} onMade={reload} />
          <MentionForm mentions={mentions} />
        </>
      )}
    </>
  );
}

function WebhookRow({ webhook, reload }: { webhook: Webhook; reload: () => Promise<void> }) {
  const { webhookId, host, kinds } = webhook;
  const [isOpen, setIsOpen] = useState(false);
  const question = {
    title: `Remove the webhook to ${host}?`,
    text: "What it has yet to post is dropped.",
    yes: "Remove it",
  };
  return (
    <li>
      <div>
        <b>{host}</b> <span class="tag">{STYLES.get(webhook.style) ?? word(WebhookStyle, webhook.style)}</span>
        <p class="hint">
          Of <Subject of={webhook.subject} />:{" "}
          {kinds.map((kind) => word(FeedEventKind, kind)).join(", ") || "everything"}.
        </p>
        <Health {...webhook} />
      </div>
      <Action class="danger" confirm={question} run={() => api.deleteWebhook({ webhookId }).then(reload)}>
        Remove
      </Action>
      <details onToggle={(event) => setIsOpen(event.currentTarget.open)}>
        <summary>Latest attempts</summary>
        {isOpen && <Deliveries webhook={webhook} />}
      </details>
    </li>
  );
}

function Subject({ of }: { of: WebhookSubject | undefined }) {
  const { case: kind, value: id = "" } = of?.subject ?? {};
  if (kind === "gameId") return <a href={gamePath(id)}>game {id}</a>;
  if (kind === "tournamentId") return <a href={tournamentPath(id)}>tournament {id}</a>;
  return <>{!kind || isMe({ accountId: id }) ? "your own games" : `the games of the account ${id}`}</>;
}

function Health({ stopped, failure, failedAt, deliveredAt }: Webhook) {
  if (stopped) return <p class="warning">Stopped for good: {stopped}</p>;
  if (failedAt && !(deliveredAt && timestampMs(deliveredAt) > timestampMs(failedAt))) {
    return (
      <p class="warning">
        Failed on {when(failedAt)}: {failure}
      </p>
    );
  }
  return <p class="hint">{deliveredAt ? `Last delivered on ${when(deliveredAt)}.` : "It has posted nothing yet."}</p>;
}

function Deliveries({ webhook }: { webhook: Webhook }) {
  const { value, error } = useLoad(
    (options) => api.listDeliveries({ webhookId: webhook.webhookId, pageSize: 100 }, options),
    [webhook],
  );
  if (!value) return <p class="hint">{error?.message ?? "Loading…"}</p>;
  const rows = value.deliveries.map(({ time, kind, failure, retryAt }) => [
    when(time),
    word(FeedEventKind, kind),
    <>
      {failure || "Delivered"} {retryAt && <p class="hint">Next try: {when(retryAt)}</p>}
    </>,
  ]);
  return (
    <div class="deliveries">
      {rows.length > 0 && <Table headings={["When", "Event", "Outcome"]} rows={rows} />}
      <p class="hint">{counted(value.waiting, "event")} waiting.</p>
    </div>
  );
}

function MentionForm({ mentions }: { mentions: Mentions | undefined }) {
  const [initial] = useState(mentions);
  const [isSaved, setIsSaved] = useState(false);
  async function submit(fields: Fields) {
    setIsSaved(false);
    await api.setMentions({
      mentions: { discordUserId: fields.text("discord").trim(), slackUserId: fields.text("slack").trim() },
    });
    setIsSaved(true);
  }
  return (
    <Form class="card stack" submit={submit}>
      <h2>Be mentioned in chat</h2>
      <p>Give your user id there, which is not your name, and messages about you will ping you.</p>
      <div class="row">
        <Field label="Discord user id">
          <input
            name="discord"
            defaultValue={initial?.discordUserId}
            placeholder="123456789012345678"
            onInput={() => setIsSaved(false)}
          />
        </Field>
        <Field label="Slack member id">
          <input
            name="slack"
            defaultValue={initial?.slackUserId}
            placeholder="U012AB3CD"
            onInput={() => setIsSaved(false)}
          />
        </Field>
      </div>
      <div class="row">
        <button type="submit">Save</button>
        <b role="status">{isSaved && "Saved."}</b>
      </div>
    </Form>
  );
}
