// The apps that can act for the account.
import { type AllowedApp, Scope } from "mag18-client";
import { Action } from "../kit/action";
import { api } from "../kit/api";
import { Paged, usePages } from "../kit/paged";
import { when, word } from "../kit/words";
import { AppName } from "./words";

export function AllowedApps() {
  const pages = usePages(api.listApps, (answer) => answer.apps, []);

  function row({ app, scopes, allowedAt }: AllowedApp) {
    async function revoke() {
      await api.revokeApp({ appId: app?.appId });
      await pages.reload();
    }
    return (
      <li key={app?.appId}>
        <div>
          <b>
            <AppName app={app} />
          </b>
          <p class="hint">
            May {scopes.map((scope) => word(Scope, scope)).join(", ")}. Allowed on {when(allowedAt)}.
          </p>
        </div>
        <Action class="danger" run={revoke}>
          Revoke
        </Action>
      </li>
    );
  }

  return (
    <section class="card stack">
      <h2>Apps that can act for you</h2>
      <Paged pages={pages} whenEmpty="No app can use your account.">
        {(apps) => <ul class="items">{apps.map(row)}</ul>}
      </Paged>
      <a href="/device">Connect an app that shows a code</a>
    </section>
  );
}
