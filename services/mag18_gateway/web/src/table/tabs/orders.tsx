// Standing orders: moves that the server makes for a seat, which nobody else sees beforehand.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { type Instruction, type InstructionSchema, OrderStop, type SeatView, type StandingOrder } from "mag18-client";
import { useState } from "preact/hooks";
import { Action, type Fields, Form } from "../../kit/action";
import { api } from "../../kit/api";
import { type Choice, Field, Select, Tick } from "../../kit/fields";
import { useLoad } from "../../kit/load";
import { counted } from "../../kit/words";
import type { Game } from "../game";

type Kind = NonNullable<Instruction["kind"]["case"]>;

const KINDS: [Kind, string][] = [
  ["passThisRound", "Pass in this stock round, or the next"],
  ["buyUpTo", "Buy shares of a major"],
  ["alwaysRunBest", "Always make a minor's best run"],
  ["alwaysPayAll", "Always pay out all of a major's cash"],
  ["passWhenForced", "Pass where nothing else is legal"],
];
const STOPS = new Map([
  [OrderStop.ROUND_OVER, "its stock round is over"],
  [OrderStop.HOLDING_REACHED, "you hold that many"],
  [OrderStop.SOMEONE_SOLD, "another player has sold shares"],
  [OrderStop.DIRECTORSHIP_AT_RISK, "a directorship of yours is at risk"],
  [OrderStop.MOVE_NOT_LEGAL, "its move was not legal"],
  [OrderStop.MOVES_UNDONE, "moves were undone"],
  [OrderStop.ROUTE_CHANGED, "another run is now the best"],
]);

/** `version` is the game's, as of when the orders were last on show. */
export function Orders({ game, seat, version }: { game: Game; seat: SeatView; version: number }) {
  const whose = { gameId: game.id, seat: seat.seat };
  const loaded = useLoad((options) => api.getStandingOrders(whose, options), [version]);
  const [kind, setKind] = useState<Kind | "">("");

  /** The server takes a whole list, and would start again any order in it that has stopped. */
  async function change(without: string | undefined, ...added: MessageInitShape<typeof InstructionSchema>[]) {
    const { orders } = await api.getStandingOrders(whose);
    const kept = orders
      .filter((order) => !order.stopped && describe(order) !== without)
      .flatMap(({ instruction }) => instruction ?? []);
    // Only the first of two orders on one subject would ever move, so the newer takes the place of the older.
    const others = kept.filter((old) => !added.some((fresh) => subjectOf(fresh) === subjectOf(old)));
    await api.setStandingOrders({ ...whose, instructions: [...others, ...added] });
    game.orderChanges.value += 1;
    await loaded.reload();
  }

  const majors = game.components.majors.map(({ id }): Choice => [id, id]);
  majors.unshift(["", "Choose"]);
  return (
    <section class="stack" aria-label={`Standing orders of seat ${seat.seat}`}>
      <h3>Standing orders{game.mySeats.length > 1 && ` of seat ${seat.seat}`}</h3>
      {loaded.error && <p class="warning">{loaded.error.message}</p>}
      <p class="hint">
        An order moves for you, at once if it is your turn. The first that has a move makes it, and nobody sees it until
        then.
      </p>
      <ol class="orders">
        {loaded.value?.orders.map((order) => (
          <li key={describe(order)}>
            <span>
              {describe(order)}
              {order.stopped > 0 && <span class="warning"> Stopped: {STOPS.get(order.stopped)}.</span>}
            </span>
            <Action class="small" run={() => change(describe(order))}>
              Remove
            </Action>
          </li>
        ))}
      </ol>
      <Form class="stack" submit={(fields) => kind && change(undefined, instructionOf(kind, fields))}>
        <Field label="New order">
          <Select
            required
            choices={[["", "Choose"], ...KINDS]}
            onChange={(event) => setKind(event.currentTarget.value as Kind)}
          />
        </Field>
        {(kind === "buyUpTo" || kind === "alwaysPayAll") && (
          <Field label="Major">
            <Select name="major" required choices={majors} />
          </Field>
        )}
        {kind === "buyUpTo" && (
          <Field label="Until you hold so many shares">
            <input name="shares" type="number" min={1} max={99} required />
          </Field>
        )}
        {kind === "alwaysRunBest" && (
          <>
            <Field label="Minor">
              <Select
                name="minor"
                required
                choices={[["", "Choose"], ...seat.minors.map((minor): Choice => [minor, `Minor ${minor}`])]}
              />
            </Field>
            <Tick name="cars">Buy the rail cars that gain the most</Tick>
            <Tick name="stop">Stop if the best routes change</Tick>
          </>
        )}
        <button type="submit">Give the order</button>
      </Form>
    </section>
  );
}

function instructionOf(kind: Kind, fields: Fields): MessageInitShape<typeof InstructionSchema> {
  const major = fields.text("major");
  switch (kind) {
    case "buyUpTo":
      return { kind: { case: kind, value: { major, shares: fields.number("shares") } } };
    case "alwaysPayAll":
      return { kind: { case: kind, value: { major } } };
    case "alwaysRunBest": {
      const value = {
        minor: fields.number("minor"),
        withRailCars: fields.has("cars"),
        stopIfRouteChanges: fields.has("stop"),
      };
      return { kind: { case: kind, value } };
    }
    default:
      return { kind: { case: kind, value: {} } };
  }
}

function subjectOf({ kind }: MessageInitShape<typeof InstructionSchema>): string {
  const { major, minor } = (kind?.value ?? {}) as { major?: string; minor?: number };
  return `${kind?.case} ${major ?? minor}`;
}

function describe({ instruction, stockRound }: StandingOrder): string {
  const kind = instruction?.kind;
  switch (kind?.case) {
    case "passThisRound":
      return `Pass in SR ${stockRound}.`;
    case "buyUpTo":
      return `Buy ${kind.value.major} up to ${counted(kind.value.shares, "share")} in SR ${stockRound}.`;
    case "alwaysPayAll":
      return `Always pay out all of ${kind.value.major}'s cash.`;
    case "alwaysRunBest": {
      const { minor, withRailCars, stopIfRouteChanges } = kind.value;
      return `Always make minor ${minor}'s best run, ${withRailCars ? "with" : "without"} rail cars${stopIfRouteChanges ? ", until its routes change" : ""}.`;
    }
    default:
      return "Pass where nothing else is legal.";
  }
}
