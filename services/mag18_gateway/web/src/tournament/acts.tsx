// The dialog in which an act is chosen, explained, given its reason and sent.
import { signal } from "@preact/signals";
import { newRequestId, type TournamentView } from "mag18-client";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Action, type Fields, Form } from "../kit/action";
import { Field } from "../kit/fields";
import { sentenceOf } from "../kit/notices";
import { address } from "../kit/router";

const MAX_REASON_CHARS = 500;

export interface Act {
  /** Names it in the list, and on the button that sends it. */
  name: string;
  effect: string;
  /** What cannot be taken back. It must be ticked. */
  cost?: string | false;
  fields?: ComponentChildren;
  withoutReason?: boolean;
  /** Offered for a routine act. */
  usualReason?: string;
  /** Gives the RPC's answer, or a sentence to show. */
  send(request: { tournamentId: string; requestId: string; reason?: string }, fields: Fields): Promise<Answer>;
}

type Answer = { result: { lines: string[] } } | string;

/** Those that apply, from a list in which the others are false. */
export type Acts = (Act | false | undefined)[];

interface Subject {
  heading: string;
  /** Given the view as it is now. An act keeps its place in the list, and its fields keep what was typed. */
  acts: (view: TournamentView) => Acts;
  /** Under the list of acts. */
  note?: ComponentChildren;
  /** The facts that the acts were worded for. If they change meanwhile, nothing is sent. */
  basis?: (view: TournamentView) => unknown;
}

const opened = signal<Subject & { view: TournamentView }>();
const outcome = signal<string[]>([]);

export function report(answer: Answer): void {
  const lines = typeof answer === "string" ? [answer] : answer.result.lines;
  outcome.value = lines.length ? lines : ["Nothing changed."];
}

interface ActButtonProps extends Subject {
  view: TournamentView;
  class?: string;
  "aria-label"?: string;
  children: ComponentChildren;
}

/** Acts that ignore the view they are given stay as they were at the click. */
export function ActButton({ view, heading, acts, note, basis, ...attributes }: ActButtonProps) {
  function open() {
    outcome.value = [];
    opened.value = { view, heading, acts, note, basis };
  }
  return <Action run={open} {...attributes} />;
}

interface ActsProps {
  view: TournamentView;
  reload(): Promise<void>;
}

/** Once on a page that has an `ActButton`. */
export function ActDialog(props: ActsProps) {
  useLayoutEffect(
    () => () => {
      opened.value = undefined;
      outcome.value = [];
    },
    [],
  );
  useLayoutEffect(() => {
    outcome.value = [];
  }, [address.value.search]);
  return (
    <>
      {opened.value && <Dialog subject={opened.value} {...props} />}
      <div role="status" class="outcome">
        {outcome.value.length > 0 && (
          <p>
            <span>{outcome.value.join("\n")}</span>
            <Action class="quiet" run={() => (outcome.value = [])}>
              Dismiss
            </Action>
          </p>
        )}
      </div>
    </>
  );
}

function Dialog({ subject, view, reload }: ActsProps & { subject: NonNullable<typeof opened.value> }) {
  const [isSending, setSending] = useState(false);
  const [isEdited, setEdited] = useState(false);
  const basisIn = (each: TournamentView) => JSON.stringify(subject.basis?.(each));
  const isAsOpened = basisIn(view) === basisIn(subject.view);
  const isOvertaken = !isSending && !isAsOpened;
  const worded = useRef(subject.view);
  if (isAsOpened && !isSending) worded.current = view;
  const acts = useMemo(() => subject.acts(worded.current).filter((act) => !!act), [worded.current]);
  const [chosen, setChosen] = useState(acts.length === 1 ? 0 : undefined);
  const act = chosen === undefined ? undefined : acts[chosen];
  const [refusal, setRefusal] = useState("");
  const requestId = useMemo(newRequestId, [chosen]); // The same after a lost answer, so that it cannot act twice.
  const dialog = useRef<HTMLDialogElement>(null);

  useLayoutEffect(() => dialog.current?.showModal(), []);
  useLayoutEffect(() => dialog.current?.querySelector<HTMLElement>("h2")?.focus(), [chosen]);

  function close() {
    dialog.current?.close(); // Gives the focus back.
    if (opened.value === subject) opened.value = undefined;
  }

  async function submit(fields: Fields) {
    if (!act || isOvertaken) return;
    setSending(true);
    setRefusal("");
    const reason = act.withoutReason ? {} : { reason: fields.text("reason").trim() };
    try {
      report(await act.send({ tournamentId: view.tournamentId, requestId, ...reason }, fields));
    } catch (error) {
      setSending(false);
      return setRefusal(sentenceOf(error));
    }
    await reload().finally(close);
  }

  const cancel = (
    <Action run={close} isHeld={isSending}>
      Cancel
    </Action>
  );
  return (
    <dialog
      ref={dialog}
      class="card acts"
      aria-labelledby="act-heading"
      onInput={() => setEdited(true)}
      onCancel={(event) => (isSending || isEdited) && event.preventDefault()} // A stray Escape loses no text.
      onClose={close}
      onClickCapture={(event) =>
        event.detail > 1 && (event.target as Element).closest("button") && event.preventDefault()
      }
    >
      <h2 id="act-heading" tabIndex={-1}>
        {subject.heading}
      </h2>
      {act ? (
        <Form class="stack" submit={submit}>
          <p>{act.effect}</p>
          {act.fields}
          {!act.withoutReason && <ReasonField initial={act.usualReason} />}
          {act.cost && (
            <label class="tick warning">
              <input type="checkbox" required />
              <span>{act.cost}</span>
            </label>
          )}
          <p role="alert" class="warning">
            {isOvertaken ? "This has changed since you opened it. Cancel, and look again." : refusal}
          </p>
          <div class="row">
            {cancel}
            <button type="submit" class={act.cost ? "danger" : "primary"} disabled={isOvertaken}>
              {act.name}
            </button>
          </div>
        </Form>
      ) : (
        <div class="stack">
          <ul class="act-list">
            {acts.map((each, index) => (
              <li key={each.name}>
                <Action run={() => setChosen(index)}>{each.name}</Action>
                <span class="hint">{each.effect}</span>
              </li>
            ))}
          </ul>
          {subject.note && <p class="hint">{subject.note}</p>}
          <div class="row">{cancel}</div>
        </div>
      )}
    </dialog>
  );
}

export function ReasonField({ initial }: { initial?: string }) {
  return (
    <Field label="Reason, which entrants can read and the log keeps for good">
      <input name="reason" required maxLength={MAX_REASON_CHARS} autocomplete="off" defaultValue={initial} />
    </Field>
  );
}
