// The account's own tokens: those of its logins, and those made for its programs.
import { type Account, Scope, type TokenInfo } from "mag18-client";
import { useState } from "preact/hooks";
import { POWERS } from "../apps/words";
import { Action, type Fields, Form } from "../kit/action";
import { api } from "../kit/api";
import { Field, Tick } from "../kit/fields";
import { Mistake } from "../kit/notices";
import { Paged, usePages } from "../kit/paged";
import { capitalised, when, word } from "../kit/words";
import { Secret } from "./secret";

export function Tokens({ account, tokenInfo }: { account: Account; tokenInfo?: TokenInfo }) {
  const pages = usePages(api.listTokens, (answer) => answer.tokens.filter(({ app }) => !app), [], 100);
  const [made, setMade] = useState<{ name: string; token: string }[]>([]);

  async function make(fields: Fields, form: HTMLFormElement) {
    const [name, scopes] = [fields.text("name"), fields.all("scope").map(Number)];
    if (!scopes.length) throw new Mistake("Tick at least one thing that the token may do."); // None would mean all.
    const { token } = await api.issueToken({ tokenName: name, scopes });
    setMade((shown) => [...shown, { name, token }]);
    form.reset();
    await pages.reload();
  }

  async function revoke(tokenId: string) {
    await api.revokeToken({ tokenId });
    setMade((shown) => shown.filter(({ token }) => !token.includes(`_${tokenId}_`)));
    await pages.reload();
  }

  function row({ tokenId, name: given, scopes, createdAt }: TokenInfo) {
    const name = given || "Unnamed";
    const question = { title: `Revoke “${name}”?`, text: "Whatever uses it is logged out at once.", yes: "Revoke it" };
    return (
      <li key={tokenId}>
        <div>
          <b>
            <bdi>{name}</bdi>
          </b>
          <p class="hint">
            May {scopes.map((scope) => word(Scope, scope)).join(", ")}. Made on {when(createdAt)}.
          </p>
        </div>
        {tokenId === tokenInfo?.tokenId ? (
          <span class="tag">This browser</span>
        ) : (
          <Action class="danger" aria-label={`Revoke ${name}`} confirm={question} run={() => revoke(tokenId)}>
            Revoke
          </Action>
        )}
      </li>
    );
  }

  return (
    <>
      <section class="card stack">
        <h2>Logins and tokens</h2>
        <Paged pages={pages} whenEmpty="There are none.">
          {(tokens) => <ul class="items">{tokens.map(row)}</ul>}
        </Paged>
      </section>
      <Form class="card stack" submit={make}>
        <h2>A token for a program</h2>
        <p>It lets a bot or a script of your own act for you, until you revoke it or change your password.</p>
        <Field label="What it is for">
          <input name="name" required maxLength={64} autocomplete="off" placeholder="My bot" />
        </Field>
        <fieldset>
          <legend>What it may do</legend>
          {account.scopes.map((scope) => (
            <ScopeTick key={scope} scope={scope} initial={scope === Scope.READ} />
          ))}
        </fieldset>
        <div class="row">
          <button type="submit" class="primary">
            Make a token
          </button>
        </div>
        {made.map(({ name, token }) => (
          <Secret key={token} text={token}>
            Copy the token “<bdi>{name}</bdi>” now. It is not shown again.
          </Secret>
        ))}
      </Form>
    </>
  );
}

function ScopeTick({ scope, initial }: { scope: Scope; initial: boolean }) {
  return (
    <Tick name="scope" value={scope} initial={initial}>
      <b>{capitalised(word(Scope, scope))}</b>: <span class="hint">{POWERS.get(scope)}</span>
    </Tick>
  );
}
