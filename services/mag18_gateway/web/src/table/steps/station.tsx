// Placing a station: choose a city, and confirm.
import { RuleLink } from "../../kit/rules";
import { forints } from "../../kit/words";
import { useMark } from "../map/marks";
import { useFocusOn } from "./focus";
import { Onward, useAhead } from "./onward";
import { type Legal, MoveButton, payments, type Turn } from "./turn";

const cityOf = ({ of }: Legal<"placeStation">) => `${of.hex} ${of.city}`;
const choice = (turn: Turn) => turn.remembered<string | undefined>("city", undefined);

export const chosenCity = (turn: Turn) =>
  turn.moves("placeStation").find((legal) => cityOf(legal) === choice(turn).value);

function citiesOf(turn: Turn) {
  const cities = [...new Map(turn.moves("placeStation").map((legal) => [cityOf(legal), legal.of]))];
  return cities.map(([key, { hex, city }]) => {
    const isDouble = cities.filter(([, each]) => each.hex === hex).length > 1;
    const name = `${turn.game.place(hex)}${isDouble ? `, city ${city}` : ""}`;
    function choose() {
      choice(turn).value = key;
    }
    return { hex, city, name, label: `Station in ${name}`, isChosen: key === choice(turn).value, choose };
  });
}

export function Station({ turn }: { turn: Turn }) {
  const steps = useAhead(turn);
  const costs = turn.moves("placeStation").map(({ cost }) => cost);
  useMark(turn.game.map.targets, citiesOf(turn));
  if (chosenCity(turn)) return <Placing turn={turn} />;
  return (
    <>
      {costs.length ? (
        <p>
          Choose one of the outlined cities on the map. It costs {forints(Math.min(...costs))}.
          <Bonus turn={turn} />
        </p>
      ) : (
        <p>No station can be placed.</p>
      )}
      <Onward turn={turn} steps={steps} />
    </>
  );
}

/** The cities by name, for while the map is in use for track. */
export function Cities({ turn }: { turn: Turn }) {
  const cities = citiesOf(turn);
  return cities.length ? (
    <div class="row cities">
      <h3>Or a station in</h3>
      {cities.map(({ name, label, choose }) => (
        <button key={name} type="button" class="small aid" aria-label={label} onClick={choose}>
          {name}
        </button>
      ))}
    </div>
  ) : null;
}

export function Placing({ turn }: { turn: Turn }) {
  const city = choice(turn);
  const chosen = turn.moves("placeStation").filter((legal) => cityOf(legal) === city.value);
  const focus = useFocusOn(city.value);
  return chosen[0] ? (
    <>
      <h3 ref={focus} tabIndex={-1}>
        A station in {turn.game.place(chosen[0].of.hex)}: not placed yet
      </h3>
      <p class="hint">
        {payments(chosen[0])}.
        <Bonus turn={turn} />
      </p>
      <div class="bar">
        <button
          type="button"
          onClick={() => {
            city.value = undefined;
          }}
        >
          Choose no city
        </button>
        {chosen.map((legal) => (
          <MoveButton key={legal.label} turn={turn} legal={legal} class="primary">
            Place it{legal.of.supporter && ` with ${legal.of.supporter}`} · {forints(legal.cost)}
            {turn.passes.length > 0 && <small> and lay no more track</small>}
          </MoveButton>
        ))}
      </div>
    </>
  ) : null;
}

function Bonus({ turn }: { turn: Turn }) {
  return turn.minor ? null : (
    <>
      {" "}
      The city is then worth {forints(turn.components.majorStationBonus)} more to every train (<RuleLink number="8.3" />
      ).
    </>
  );
}
