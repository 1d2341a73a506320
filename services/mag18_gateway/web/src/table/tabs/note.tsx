// A player's private note on a game. It saves itself, but never over one from another device.
import { useSignal } from "@preact/signals";
import { ApiError, type Note } from "mag18-client";
import { useEffect, useMemo } from "preact/hooks";
import { Action } from "../../kit/action";
import { api } from "../../kit/api";
import { Field } from "../../kit/fields";
import { useLoad } from "../../kit/load";
import { sentenceOf, showRefusal } from "../../kit/notices";
import { isMe, session } from "../../kit/session";
import { oneAtATime, useEvery } from "../../kit/timing";

const SAVE_MS = 3000;

export function PrivateNote({ gameId }: { gameId: string }) {
  const { value, error } = useLoad((options) => api.getNote({ gameId }, options), []);
  return value?.note ? (
    <Editor gameId={gameId} first={value.note} />
  ) : (
    <p class="hint">{error?.message ?? "Loading…"}</p>
  );
}

function Editor({ gameId, first }: { gameId: string; first: Note }) {
  const typed = useSignal(first.text);
  const stored = useSignal({ revision: first.revision, text: first.text, isOthers: false });

  async function saveOnce() {
    const text = typed.value;
    if (text === stored.value.text || stored.value.isOthers) return;
    try {
      const { note = first } = await api.setNote({ gameId, text, expectedRevision: stored.value.revision });
      stored.value = { revision: note.revision, text, isOthers: false };
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "NOTE_HAS_CHANGED")) throw error;
      const { note = first } = await api.getNote({ gameId });
      stored.value = { revision: note.revision, text: note.text, isOthers: note.text !== text };
    }
  }

  const save = useMemo(() => oneAtATime(() => saveOnce().catch((error) => showRefusal(sentenceOf(error)))), []);
  useEvery(SAVE_MS, save);
  // On leaving the page, but not on a change of account: the note would go to the next one.
  useEffect(() => {
    const owner = session.peek();
    return () => void (isMe(owner) && save());
  }, []);

  // A closing tab may not finish a save, so the browser asks first. A phone gives no notice but hiding the page.
  useEffect(() => {
    const listening = new AbortController();
    function holdOn(event: Event) {
      if (typed.value === stored.value.text) return;
      event.preventDefault();
      void save();
    }
    addEventListener("beforeunload", holdOn, { signal: listening.signal });
    addEventListener("visibilitychange", save, { signal: listening.signal });
    return () => listening.abort();
  }, []);

  function overwrite() {
    stored.value = { ...stored.value, isOthers: false };
    return save();
  }

  return (
    <div class="stack">
      <Field label="Your note, which nobody else can read">
        <textarea
          rows={3}
          maxLength={10_000}
          value={typed.value}
          onInput={(event) => {
            typed.value = event.currentTarget.value;
          }}
          onBlur={save}
        />
      </Field>
      {stored.value.isOthers && (
        <div class="news stack">
          <p>Meanwhile you saved this elsewhere. Copy what you want of it into the note above.</p>
          <blockquote>{stored.value.text}</blockquote>
          <Action run={overwrite}>Save the note above in its place</Action>
        </div>
      )}
      <p class="hint" role="status">
        {typed.value === stored.value.text ? typed.value && "Saved" : "Not saved yet"}
      </p>
    </div>
  );
}
