// Buying a new train, or another minor's at a price of the buyer's choosing.
import { useContext } from "preact/hooks";
import { Form } from "../../kit/action";
import { Field } from "../../kit/fields";
import { forints } from "../../kit/words";
import { IsHeld } from "../command";
import { nameOf } from "../game";
import { Train } from "../tokens";
import { Face } from "./draft";
import { Group, type Legal, MoveButton, PassButton, type Turn } from "./turn";

type UsedTrain = Legal<"buyTrainFromMinor">;

const trainOf = ({ of }: UsedTrain) => `${of.train}-train of minor ${of.seller}`;

export function BuyTrains({ turn }: { turn: Turn }) {
  const fresh = turn.moves("buyTrain").map((legal) => {
    const { train, supporter } = legal.of;
    const notes = [supporter && `with ${supporter}`, turn.position.unsoldTrains.includes(train) && "starts a phase"];
    return (
      <MoveButton key={legal.label} turn={turn} legal={legal} class="pick">
        <Train stops={train} />
        <Face name={forints(legal.cost)}>{notes.filter(Boolean).join(", ")}</Face>
      </MoveButton>
    );
  });
  const used = turn.moves("buyTrainFromMinor");
  return (
    <>
      <Group title="A new train">{fresh}</Group>
      {!fresh.length && <p class="hint">The minor can buy no new train now.</p>}
      {used.length > 0 && <SecondHand turn={turn} moves={used} />}
      <div class="bar">
        <PassButton turn={turn} />
      </div>
    </>
  );
}

/** No train is chosen at first, and the choice outlasts an offer that is declined. */
function SecondHand({ turn, moves }: { turn: Turn; moves: UsedTrain[] }) {
  const { minors, toAct } = turn.position;
  const isHeld = useContext(IsHeld);
  const wanted = turn.remembered(`used train with ${turn.minor?.trains}`, "");
  const price = turn.remembered("price", "");
  const ownerOf = ({ of }: UsedTrain) => minors.find(({ minor }) => minor === of.seller)?.owner ?? 0;
  const isOwn = (legal: UsedTrain) => ownerOf(legal) === toAct;
  const offers = moves.toSorted((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
  const chosen = offers.find((legal) => trainOf(legal) === wanted.value);
  const [least, most] = [offers[0]?.of.price ?? 0, offers[0]?.maxPrice ?? 0];

  async function buy() {
    if (chosen && !isHeld)
      await turn.play({ kind: { case: "buyTrainFromMinor", value: { ...chosen.of, price: Number(price.value) } } });
  }

  return (
    <Form class="row bargain" submit={buy}>
      <h3>Another minor's train</h3>
      <select
        aria-label="Train"
        required
        value={chosen ? wanted.value : ""}
        onChange={(event) => {
          wanted.value = event.currentTarget.value;
        }}
      >
        <option value="">Choose a train</option>
        {offers.map((legal) => (
          <option key={trainOf(legal)} value={trainOf(legal)}>
            {trainOf(legal)} ({isOwn(legal) ? "yours" : nameOf(turn.view, ownerOf(legal))})
          </option>
        ))}
      </select>
      <Field label={`Price, up to ${forints(most)}`}>
        <input
          type="number"
          required
          min={least}
          max={most}
          value={price.value}
          onInput={(event) => {
            price.value = event.currentTarget.value;
          }}
        />
      </Field>
      <button type="submit" aria-disabled={isHeld}>
        {chosen && isOwn(chosen) ? "Buy from your own minor" : "Offer"}
      </button>
    </Form>
  );
}
