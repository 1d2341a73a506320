import { playerPath } from "./router";

const ERASED = "(erased)";

/** An account's handle, as a link to its profile. It must not be inside another link. */
export function PlayerLink({ person }: { person: { handle: string } | undefined }) {
  const name = <bdi>{person?.handle}</bdi>;
  return person && person.handle !== ERASED ? <a href={playerPath(person.handle)}>{name}</a> : name;
}
