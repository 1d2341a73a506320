// What was agreed for a table, and where its game came from.
import {
  type Clock,
  ExpiryPolicy,
  GameStatus,
  type GameSummary,
  type GameView,
  type TableSettings,
  UndoPolicy,
} from "mag18-client";
import type { ComponentChildren } from "preact";
import { gamePath, tournamentPath } from "../kit/router";
import { counted, duration, listed, OPTIONS } from "../kit/words";
import { Tags } from "./tokens";

const UNDO = new Map([
  [UndoPolicy.OFF, "No undo"],
  [UndoPolicy.FREE, "Undo until others move"],
  [UndoPolicy.BY_AGREEMENT, "Undo by agreement"],
]);
const EXPIRY = new Map([
  [ExpiryPolicy.NEUTRAL_MOVE, "If your time runs out, a neutral move is made for you."],
  [ExpiryPolicy.FORFEIT, "If your time runs out, you forfeit the game."],
  [ExpiryPolicy.FLAG, "If your time runs out, your seat is flagged for a referee."],
]);

export function Terms({ view }: { view: GameView | GameSummary }) {
  const { settings, origin, drawSeating, status, title, seats, minPlayers, referees, rematchOf, rated } = view;
  if (!settings) return null;
  const isWaiting = status === GameStatus.WAITING;
  return (
    <>
      {title && (
        <p class="title">
          <bdi>{title}</bdi>
        </p>
      )}
      <SettingsTerms settings={settings}>
        <Tags
          tags={[
            settings.rated && !rated && !isWaiting && "No longer counts for ratings",
            isWaiting && minPlayers > 0 && minPlayers < seats.length && `${minPlayers} to ${seats.length} players`,
            isWaiting && drawSeating && "Seats are drawn at the start",
            origin?.imported && "Imported",
          ]}
        />
        {origin?.forkedFrom && <a href={gamePath(origin.forkedFrom)}>The game that this was copied from</a>}
        {rematchOf && <a href={gamePath(rematchOf)}>The game before this rematch</a>}
        {origin?.tournamentId && <a href={tournamentPath(origin.tournamentId)}>Its tournament</a>}
      </SettingsTerms>
      {referees.length > 0 && <p class="hint">Refereed by {listed(referees.map(({ handle }) => handle))}.</p>}
    </>
  );
}

/** The children follow the settings' tags. */
export function SettingsTerms({ settings, children }: { settings: TableSettings; children?: ComponentChildren }) {
  return (
    <>
      <p class="row">
        <Tags tags={termsOf(settings)} />
        {children}
      </p>
      {settings.clock && (
        <p class="hint">
          {clockTerms(settings.clock)} {EXPIRY.get(settings.onExpiry)}
        </p>
      )}
    </>
  );
}

/** Each in a few words. */
export function termsOf(settings: TableSettings): string[] {
  const clock = settings.clock?.kind.case;
  const terms = [
    ...settings.options.map((option) => OPTIONS.get(option)),
    UNDO.get(settings.undo),
    clock ? (clock === "liveClock" ? "Live clock" : "Slow clock") : "No clock",
    settings.rated && "Rated",
    settings.private && "Private",
    settings.requireSignatures && "Signed moves only",
    settings.publicChat && "Public chat",
  ];
  return terms.filter((term): term is string => Boolean(term));
}

export function clockTerms({ kind }: Clock): string {
  if (kind.case === "liveClock") {
    return `Each player has ${duration(kind.value.bank)}, and gains ${duration(kind.value.increment)} with each move.`;
  }
  if (!kind.value) return "";
  const { limit, quietFromHour, quietHours, holidayDays } = kind.value;
  const terms = [
    `Each decision may take ${duration(limit)}.`,
    quietHours && `Your clock stops from ${quietFromHour}:00 to ${(quietFromHour + quietHours) % 24}:00, your time.`,
    holidayDays && `You may take ${counted(holidayDays, "day")} of holiday.`,
  ];
  return terms.filter(Boolean).join(" ");
}
