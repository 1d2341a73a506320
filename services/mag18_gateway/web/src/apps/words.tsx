// What users are told about an app.
import { type App, AppKind, Scope } from "mag18-client";

export const POWERS = new Map([
  [Scope.READ, "See your games and tournaments, with their chat, private ones too"],
  [Scope.PLAY, "Play as you: create and join games, move, vote, chat, resign, and referee where you are a referee"],
  [Scope.ORGANISE, "Create and run tournaments as you, and see their entrants’ details"],
  [Scope.ADMIN, "Manage every account, and referee any game"],
]);

/** Only a website's name is vouched for, so no other may look like one. */
export function AppName({ app }: { app: App | undefined }) {
  const name = <bdi>{app?.name}</bdi>;
  if (app?.kind === AppKind.WEBSITE) return name;
  if (app?.kind === AppKind.INSTALLED) return <>an installed app at {name}</>;
  return app?.kind === AppKind.DEVICE ? <>an app that calls itself “{name}”</> : "an app";
}
