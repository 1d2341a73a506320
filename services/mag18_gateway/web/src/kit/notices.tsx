// The two messages that float above any page.
import { signal } from "@preact/signals";
import { ApiError, hasCode } from "mag18-client";
import { detourPath } from "./router";
import { WithRuleLinks } from "./rules";

export const isOutOfReach = signal(false);
const refusal = signal<string>();

/** In place of the server's sentence, which names commands for a terminal. */
const OTHER_DEVICE =
  "Signatures are required here, and you began on another device, or before this browser was cleared.";

/** What the page itself will not send. It is shown as the server's refusals are. */
export class Mistake extends Error {}

export function showRefusal(sentence: string | undefined): void {
  refusal.value = sentence;
}

/** The sentence of a refusal. Anything else is a fault, and is thrown again. */
export function sentenceOf(error: unknown): string {
  if (hasCode(error, "KEY_NOT_ENDORSED")) return OTHER_DEVICE;
  if (error instanceof ApiError || error instanceof Mistake) return error.message;
  throw error;
}

export function Notices() {
  return (
    <>
      <div role="status">{isOutOfReach.value && <p>The server is out of reach. Reconnecting…</p>}</div>
      <div role="alert">
        {refusal.value && (
          <p>
            <span>
              <WithRuleLinks text={refusal.value} />{" "}
              {refusal.value === OTHER_DEVICE && <a href={detourPath("/account/devices")}>Let this device play</a>}
            </span>
            <button type="button" class="quiet" onClick={() => showRefusal(undefined)}>
              Dismiss
            </button>
          </p>
        )}
      </div>
    </>
  );
}
