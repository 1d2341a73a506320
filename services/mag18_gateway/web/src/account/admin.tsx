// What an admin does for other accounts.
import { type Account, type IssueRecoveryCodeResponse, Scope } from "mag18-client";
import { useState } from "preact/hooks";
import { Action, type Fields, Form } from "../kit/action";
import { api } from "../kit/api";
import { Field } from "../kit/fields";
import { PlayerLink } from "../kit/player-link";
import { capitalised, when, word } from "../kit/words";
import { recoveryLink } from "./recover";
import { Secret } from "./secret";

const SCOPES = new Map([
  [Scope.READ, "See games and tournaments"],
  [Scope.PLAY, "Create, join and play games"],
  [Scope.ORGANISE, "Create and run tournaments"],
  [Scope.ADMIN, "Manage every account, and referee any game"],
]);

export function Admin() {
  const [found, setFound] = useState<Account>();
  async function find(fields: Fields) {
    setFound(undefined);
    setFound((await api.getAccount({ key: { case: "handle", value: fields.text("handle") } })).account);
  }
  /** An answer about an account that is no longer on show is dropped. */
  const onChange = ({ account }: { account: Account }) =>
    setFound((shown) => (shown?.accountId === account.accountId ? account : shown));
  return (
    <>
      <section class="card stack">
        <h2>Manage an account</h2>
        <Form class="row" submit={find}>
          <Field label="Its name">
            <input name="handle" required autocomplete="off" autocapitalize="none" />
          </Field>
          <button type="submit" class="primary">
            Find
          </button>
        </Form>
      </section>
      {found && <Managed key={found.accountId} account={found} onChange={onChange} />}
    </>
  );
}

function Managed({ account, onChange }: { account: Account; onChange: (answer: { account: Account }) => void }) {
  const { accountId, handle, bot } = account;
  const [issued, setIssued] = useState<IssueRecoveryCodeResponse>();

  function scopeRow([scope, meaning]: [Scope, string]) {
    const [name, isHeld] = [word(Scope, scope), account.scopes.includes(scope)];
    const question = isHeld
      ? { title: `Take “${name}” from ${handle}?`, text: "Its tokens lose it for good.", yes: "Take it" }
      : {
          title: `Grant “${name}” to ${handle}?`,
          text: `${meaning}. It counts from their next login.`,
          yes: "Grant it",
        };
    const change = () => api.changeScopes({ accountId, [isHeld ? "revoke" : "grant"]: [scope] }).then(onChange);
    return (
      <li key={scope}>
        <div>
          <b>{capitalised(name)}</b> <span class={isHeld ? "tag green" : "tag"}>{isHeld ? "yes" : "no"}</span>
          <p class="hint">{meaning}</p>
        </div>
        <Action class={isHeld ? "danger" : ""} confirm={question} run={change}>
          {isHeld ? "Take" : "Grant"} {name}
        </Action>
      </li>
    );
  }

  const recovery = {
    title: `Make a recovery code for ${handle}?`,
    text: "Whoever has it can take over the account, so be sure who is asking. Any earlier code stops working.",
    yes: "Make it",
  };
  return (
    <section class="card stack">
      <h2>
        <PlayerLink person={account} />
      </h2>
      <p class="hint">
        Signed up on {when(account.createdAt)}. {bot && "Marked as a bot."}
      </p>
      <div class="row">
        <Action confirm={recovery} run={async () => setIssued(await api.issueRecoveryCode({ accountId }))}>
          Make a recovery code
        </Action>
        <Action run={() => api.markAsBot({ accountId, unmark: bot }).then(onChange)}>
          {bot ? "Unmark as a bot" : "Mark as a bot"}
        </Action>
      </div>
      {issued && (
        <Secret key={issued.recoveryCode} text={recoveryLink(handle, issued.recoveryCode)}>
          The code is <b>{issued.recoveryCode}</b>, and works once, until {when(issued.expiresAt)}. Have them choose
          “Forgotten your password?”, or send them this link:
        </Secret>
      )}
      <h3>Scopes</h3>
      <ul class="items">{[...SCOPES].map(scopeRow)}</ul>
    </section>
  );
}
