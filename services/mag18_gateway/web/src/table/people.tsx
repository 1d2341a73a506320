// Naming who has a seat, or is to have one.
import { ApiError, Code, type GameSummary, type GameView, type Person } from "mag18-client";
import { useState } from "preact/hooks";
import type { Fields } from "../kit/action";
import { api } from "../kit/api";
import { type Choice, Field, Select } from "../kit/fields";
import { Mistake } from "../kit/notices";
import { session } from "../kit/session";
import { BOTS, timeZone } from "../kit/words";
import type { SettingsInit } from "../lobby/settings";

const PLAYERS: Choice[] = [["", "A person"], ...BOTS.map(([bot, strength]): Choice => [bot, `${strength} bot`])];

/** A time zone that is sent stays in the game's log, so it is sent only to a table whose clock stops at night. */
export function zoneFor(settings: SettingsInit | undefined): string | undefined {
  const clock = settings?.clock?.kind;
  return clock?.case === "slowClock" && clock.value.quietHours ? timeZone() : undefined;
}

/** The plan for a seat that the player takes. */
export function myself(settings: SettingsInit | undefined) {
  return { accountId: session.value?.accountId, timeZone: zoneFor(settings) };
}

/** Whoever holds every seat, if one account does. */
export function soleHolder({ seats }: GameView | GameSummary): Person | undefined {
  const holder = seats[0]?.holder;
  return seats.every((seat) => seat.holder?.accountId === holder?.accountId) ? holder : undefined;
}

export async function accountIdOf(handle: string): Promise<string> {
  try {
    return (await api.getAccount({ key: { case: "handle", value: handle.trim() } })).account.accountId;
  } catch (error) {
    const isUnknown = error instanceof ApiError && error.status === Code.NotFound;
    throw isUnknown ? new Mistake(`Nobody has the name “${handle.trim()}”.`) : error;
  }
}

export function PlayerFields() {
  const [isBot, setIsBot] = useState(false);
  return (
    <div class="row">
      <Field label="Give the seat to">
        <Select name="bot" choices={PLAYERS} onChange={(event) => setIsBot(event.currentTarget.value !== "")} />
      </Field>
      {!isBot && (
        <Field label="Their name">
          <input name="handle" required autocomplete="off" autocapitalize="none" />
        </Field>
      )}
    </div>
  );
}

/** Whom `PlayerFields` name: the plan for their seat, and what to call them. */
export async function playerOf(fields: Fields) {
  const [bot, handle] = [fields.text("bot"), fields.text("handle").trim()];
  return bot
    ? { player: { bot }, name: `the ${bot} bot` }
    : { player: { accountId: await accountIdOf(handle) }, name: handle };
}
