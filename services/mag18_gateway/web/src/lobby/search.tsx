// Finding games, with or without an account. The filter is in the address, so that it can be sent to others.
import { GameStatus, Option } from "mag18-client";
import { Form } from "../kit/action";
import { type Choice, Field, Select } from "../kit/fields";
import { useTitle } from "../kit/page";
import { address, navigate } from "../kit/router";
import { session } from "../kit/session";
import { OPTIONS } from "../kit/words";
import { FoundGames, type GameFilter } from "./game-list";
import { PLAYER_COUNTS } from "./new-game";

type Options = Record<string, [label: string, filter: GameFilter]>;

const CHOICES: Record<string, [label: string, options: Options]> = {
  status: [
    "Status",
    {
      open: ["Has an open seat", { openSeats: true }],
      playing: ["In play", { statuses: [GameStatus.PLAYING] }],
      stalled: ["Stalled for a day", { stalledFor: { seconds: 86_400n } }],
      flagged: ["A seat is out of time", { flagged: true }],
      finished: ["Finished", { statuses: [GameStatus.FINISHED] }],
    },
  ],
  seats: ["Seats", Object.fromEntries(PLAYER_COUNTS.map((players) => [players, [String(players), { players }]]))],
  rated: ["Rating", { yes: ["Rated", { rated: true }], no: ["Not rated", { rated: false }] }],
  variant: [
    "Variant",
    Object.fromEntries(
      [...OPTIONS].map(([option, name]) => [Option[option]?.toLowerCase(), [name, { options: [option] }]]),
    ),
  ],
};
const WHOSE: [string, Options] = [
  "Whose",
  { mine: ["Mine", { mine: true }], refereed: ["I referee", { refereedByMe: true }] },
];

export function GameSearch() {
  useTitle("Games");
  const { search, searchParams: query } = address.value;
  const choices = Object.entries(session.value ? { ...CHOICES, whose: WHOSE } : CHOICES);
  const chosen = choices.map(([name, [, options]]) => options[query.get(name) ?? ""]?.[1]);
  const filter: GameFilter = Object.assign({ accountId: query.get("player")?.trim() }, ...chosen);

  function find(form: HTMLFormElement | null) {
    const given = [...new FormData(form ?? undefined)].filter((field): field is [string, string] => field[1] !== "");
    navigate(`/games${given.length ? "?" : ""}${new URLSearchParams(given)}`, { replace: true });
  }

  return (
    <section class="card stack search">
      <h1>Games</h1>
      <Form class="row" aria-label="Filter" submit={(_, form) => find(form)}>
        {choices.map(([name, [label, options]]) => (
          <Field key={name} label={label}>
            <Select
              name={name}
              choices={[["", "Any"], ...Object.entries(options).map(([value, [text]]): Choice => [value, text])]}
              initial={query.get(name) ?? ""}
              onChange={(event) => find(event.currentTarget.form)}
            />
          </Field>
        ))}
        <Field label="Player">
          <input name="player" autocomplete="off" autocapitalize="none" defaultValue={query.get("player") ?? ""} />
        </Field>
        <button type="submit">Find</button>
      </Form>
      <FoundGames key={search} filter={filter} whenEmpty="No game matches." />
    </section>
  );
}
