import type { Rating } from "mag18-client";

export const LINKS: [string, string][] = [
  ["/leaderboard", "People"],
  ["/leaderboard/bots", "Bots"],
  ["/statistics", "Statistics"],
];

export const estimate = (rating: Rating | undefined) =>
  rating ? `${Math.round(rating.value)} ± ${Math.round(rating.uncertainty)}` : "";

/** For a place at a table. */
export const ordinal = (place: number) => ["1st", "2nd", "3rd"][place - 1] ?? `${place}th`;
