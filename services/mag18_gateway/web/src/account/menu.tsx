// The links at the right of the masthead. All are in its menu, and the first few also beside it where there is room.
import { useEffect, useRef } from "preact/hooks";
import { Action } from "../kit/action";
import { logOut } from "../kit/api";
import { address, logInPath, navigate, playerPath } from "../kit/router";
import { session } from "../kit/session";

/** Those that are of use without an account, and do not ask for one themselves. */
const PUBLIC_PAGES = /^\/(games|tournaments|players|leaderboard|statistics|audit)\b/;

export function Menu() {
  const [me, menu] = [session.value, useRef<HTMLDetailsElement>(null)];
  useEffect(() => {
    function close(event: MouseEvent | KeyboardEvent) {
      const summary = menu.current?.querySelector("summary");
      if (!menu.current?.open) return;
      if ("key" in event ? event.key !== "Escape" : summary?.contains(event.target as Node)) return;
      menu.current.open = false;
      if ("key" in event) summary?.focus();
    }
    addEventListener("click", close);
    addEventListener("keydown", close);
  }, []);
  const places = (
    <>
      <a href="/tournaments">Tournaments</a>
      <a href="/leaderboard">Leaderboard</a>
    </>
  );
  return (
    <>
      <div class="places">{places}</div>
      {!me && PUBLIC_PAGES.test(address.value.pathname) && <a href={logInPath()}>Log in</a>}
      <details ref={menu}>
        <summary>
          <bdi>{me?.handle ?? "Menu"}</bdi>
        </summary>
        <div class="card">
          {me && <a href="/">Lobby</a>}
          {places}
          <a href="/audit">Check an audit file</a>
          <a href="/rules.html" target="mag18-rules">
            The rules
          </a>
          {me && (
            <>
              <hr />
              <a href={playerPath(me.handle)}>My profile</a>
              <a href="/account">Account</a>
              <Action class="quiet" run={() => logOut().then(() => navigate("/"))}>
                Log out
              </Action>
            </>
          )}
        </div>
      </details>
    </>
  );
}
