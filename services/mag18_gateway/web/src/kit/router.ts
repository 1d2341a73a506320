// Addresses. A plain link to a page of this client is followed without loading anything.
import { signal } from "@preact/signals";
import type { ComponentType } from "preact";

export interface Route {
  /** Such as "/games/:id". The page gets that part as `id`. */
  path: string;
  page: ComponentType<{ id: string }>;
  /** Without this, whoever is not logged in is asked to, and then sees the page. */
  isPublic?: boolean;
}

export const gamePath = (gameId: string) => `/games/${encodeURIComponent(gameId)}`;
export const tournamentPath = (tournamentId: string) => `/tournaments/${encodeURIComponent(tournamentId)}`;
export const playerPath = (handle: string) => `/players/${encodeURIComponent(handle)}`;
export const logInPath = () => detourPath("/login");

/** To a page that leads back here. A fragment may be an invitation or an entry code, so it stays one, which no server sees. */
export function detourPath(path: string): string {
  const { pathname, search, hash } = address.value;
  return `${path}?next=${encodeURIComponent(pathname + search)}${hash}`;
}

export const address = signal(readAddress());

export function navigate(path: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", path);
  if (location.pathname !== address.value.pathname) scrollTo(0, 0);
  address.value = readAddress();
}

/** The page that the address gives as `?next=`. Only one of this site can be. */
export function nextPage(): string | undefined {
  const next = location.origin + (address.value.searchParams.get("next") ?? "");
  return next.startsWith(`${location.origin}/`) ? next + address.value.hash : undefined;
}

export function findRoute(routes: Route[], path: string): { route: Route; id: string } | undefined {
  for (const route of routes) {
    const found = path.match(`^${route.path.replace(":id", "([^/]+)")}/?$`);
    try {
      if (found) return { route, id: decodeURIComponent(found[1] ?? "") };
    } catch {} // A stray percent sign names no page.
  }
  return undefined;
}

/** Links such as `/#/game/ID` have been given out, and lead to `/games/ID`. */
function readAddress(): URL {
  if (location.hash.startsWith("#/")) {
    const [, kind, id] = location.hash.match(/^#\/(game|tournament)\/(.+)/) ?? [];
    history.replaceState(null, "", id ? `/${kind}s/${id}` : "/");
  }
  return new URL(location.href);
}

addEventListener("popstate", () => {
  address.value = readAddress();
});

addEventListener("click", (event) => {
  const link = (event.target as Element).closest("a[href]");
  const isPlainClick = !(event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (!(link instanceof HTMLAnchorElement) || !isPlainClick || event.defaultPrevented) return;
  if (link.origin !== location.origin || link.target || link.download || link.getAttribute("href")?.[0] === "#") return;
  event.preventDefault();
  navigate(link.href);
});
