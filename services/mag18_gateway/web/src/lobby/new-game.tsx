// The two ways to start a game: at once against bots, or by opening a table.
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { CreateGameRequest, CreateGameRequestSchema } from "mag18-client";
import { useState } from "preact/hooks";
import { type Fields, Form } from "../kit/action";
import { api } from "../kit/api";
import { type Choice, Field, Select, Tick } from "../kit/fields";
import { gamePath, navigate } from "../kit/router";
import { BOTS, USUAL_BOT } from "../kit/words";
import { accountIdOf, myself } from "../table/people";
import { TableSettingsFields, tableSettingsOf } from "./settings";

type Terms = Omit<Exclude<MessageInitShape<typeof CreateGameRequestSchema>, CreateGameRequest>, "players" | "seats">;

export const PLAYER_COUNTS = [2, 3, 4, 5, 6];
const PLAYERS = PLAYER_COUNTS.map((count): Choice => [count, `${count} players`]);
const OPPONENTS: Choice[] = [
  ["friends", "Friends"],
  ...BOTS.map(([bot, strength]): Choice => [bot, `${strength} bots`]),
  ["hotseat", "All on this device"],
];

export function QuickGame() {
  return (
    <Form class="row" submit={(fields) => create(fields.number("players"), fields.text("bot"))}>
      <Field label="Table for">
        <Select name="players" choices={PLAYERS} initial={3} />
      </Field>
      <Field label="Opponents">
        <Select name="bot" choices={BOTS} initial={USUAL_BOT} />
      </Field>
      <button type="submit" class="primary large">
        Play against bots
      </button>
    </Form>
  );
}

export function NewTable() {
  const [players, setPlayers] = useState(4);
  const [opponents, setOpponents] = useState("friends");
  const fewer = PLAYERS.filter(([count]) => Number(count) < players).map(
    ([count]): Choice => [count, `${count} or more`],
  );
  return (
    <Form class="stack" aria-label="New table" submit={open}>
      <TitleField />
      <div class="pairs">
        <Field label="Players">
          <Select
            name="players"
            choices={PLAYERS}
            initial={players}
            onChange={(event) => setPlayers(Number(event.currentTarget.value))}
          />
        </Field>
        <Field label="Against">
          <Select name="opponents" choices={OPPONENTS} onChange={(event) => setOpponents(event.currentTarget.value)} />
        </Field>
        {opponents === "friends" && (
          <>
            <Field label="It can start with">
              <Select name="minPlayers" choices={[[0, "A full table"], ...fewer]} />
            </Field>
            <Field label="Seating">
              <Select
                name="seating"
                choices={[
                  ["drawn", "Drawn by lot"],
                  ["fixed", "As they join"],
                ]}
              />
            </Field>
          </>
        )}
      </div>
      <TableSettingsFields />
      <Tick name="isPrivate">Private: only those invited can see it</Tick>
      <details>
        <summary>Referees and setup</summary>
        <div class="stack">
          <Field label="Referees' names, one to a line">
            <textarea name="referees" rows={2} autocapitalize="none" />
          </Field>
          <Field label="Seed of the setup, or empty to draw one">
            <input name="seed" type="number" min={0} max={2 ** 31 - 1} />
          </Field>
        </div>
      </details>
      <button type="submit" class="primary">
        Open the table
      </button>
    </Form>
  );
}

export function TitleField({ initial }: { initial?: string }) {
  return (
    <Field label="Title, if you like">
      <input name="title" maxLength={80} autocomplete="off" defaultValue={initial} />
    </Field>
  );
}

async function open(fields: Fields) {
  const handles = fields
    .text("referees")
    .split("\n")
    .filter((line) => line.trim());
  const referees = [];
  for (const handle of handles) referees.push(await accountIdOf(handle));
  await create(fields.number("players"), fields.text("opponents"), {
    title: fields.text("title"),
    minPlayers: fields.number("minPlayers"),
    drawSeating: fields.text("seating") === "drawn",
    settings: { ...tableSettingsOf(fields), private: fields.has("isPrivate") },
    referees,
    seed: fields.text("seed") ? fields.number("seed") : undefined,
  });
}

async function create(players: number, opponents: string, terms: Terms = {}) {
  const [hotseat, withFriends] = [opponents === "hotseat", opponents === "friends"];
  const me = myself(terms.settings);
  const other = hotseat ? me : withFriends ? {} : { bot: opponents };
  const seats = [me, ...Array.from({ length: players - 1 }, () => other)];
  const { gameId } = (await api.createGame({ ...terms, players, seats, hotseat })).result;
  if (!withFriends) await api.startGame({ gameId });
  navigate(gamePath(gameId));
}
