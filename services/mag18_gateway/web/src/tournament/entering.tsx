// The two ways in: claiming an entry that the organiser made, and making one's own.
import { hasCode } from "mag18-client";
import { useState } from "preact/hooks";
import { LogInForm } from "../account/welcome";
import { type Fields, Form } from "../kit/action";
import { api } from "../kit/api";
import { ask } from "../kit/confirmation";
import { Field } from "../kit/fields";
import { address, navigate, tournamentPath } from "../kit/router";
import { session } from "../kit/session";
import { timeZone } from "../kit/words";

/** The code is in the fragment, which no server is sent. */
export const entryLink = (tournamentId: string, code: string) =>
  `${location.origin}${tournamentPath(tournamentId)}#code=${code}`;

export const codeIn = ({ hash }: { hash: string }) => new URLSearchParams(hash.slice(1)).get("code") ?? "";

interface EnteringProps {
  tournamentId: string;
  /** Whether there may be entries to claim. */
  takesCodes: boolean;
  /** How one enters with no code, if that may be possible. */
  withoutCode?: "enter" | "apply";
  onEntered(): Promise<void>;
}

/** It is one form with one button, so whoever holds a code cannot make a second entry. */
export function Entering({ tournamentId, takesCodes, withoutCode, onEntered }: EnteringProps) {
  const linked = codeIn(address.value);
  const [typed, setTyped] = useState<string>();
  const [hasApplied, setApplied] = useState(false);
  const code = typed ?? linked;
  const isClaim = code.trim() !== "" || !withoutCode;

  async function claim() {
    await api.claimEntry({ tournamentId, code: code.trim() });
    await onEntered();
    navigate(address.value.pathname, { replace: true });
  }

  async function register(fields: Fields) {
    const text = "If the organiser gave you a code, cancel and type it. You would otherwise be entered twice.";
    if (takesCodes && !(await ask({ title: "Do you have no code?", text, yes: "I have no code" }))) return;
    const player = { name: fields.text("name"), email: fields.text("email"), timeZone: timeZone() };
    try {
      await api.registerEntrant({ tournamentId, player });
    } catch (error) {
      if (!hasCode(error, "ALREADY_ENTERED")) throw error;
    }
    if (withoutCode === "apply") setApplied(true);
    else await onEntered();
  }

  if (!session.value) {
    return (
      <>
        <p>
          {linked ? "Your link holds an entry code. Log in or sign up to claim it." : "Log in or sign up to enter."}
        </p>
        <LogInForm class="stack" />
      </>
    );
  }
  return (
    <Form class="stack" submit={isClaim ? claim : register}>
      {hasApplied && <p role="status">You have applied. This page opens once the organiser approves you.</p>}
      {(takesCodes || code) && (
        <Field label={withoutCode ? "Entry code, if you were given one" : "Entry code"}>
          <input
            value={code}
            onInput={(event) => setTyped(event.currentTarget.value)}
            required={isClaim}
            autocomplete="off"
            placeholder="XXXX-XXXX-XXXX-XXXX"
          />
        </Field>
      )}
      <div class="stack" hidden={isClaim || hasApplied}>
        <Field label="Your name in the standings">
          <input name="name" maxLength={100} placeholder={session.value.handle} disabled={isClaim} />
        </Field>
        <Field label="Email for the organiser, if you like">
          <input name="email" type="email" disabled={isClaim} />
        </Field>
      </div>
      {isClaim && (
        <p class="hint">
          The entry goes to the account <bdi>{session.value.handle}</bdi>, which then plays its games.
        </p>
      )}
      <button type="submit" class="primary" hidden={hasApplied && !isClaim}>
        {isClaim ? "Claim" : withoutCode === "apply" ? "Apply" : "Enter"}
      </button>
    </Form>
  );
}
