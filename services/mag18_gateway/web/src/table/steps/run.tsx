// The best run for each set of rail cars.
import { Step, type SuggestedRun, type ValuedRoute } from "mag18-client";
import type { ComponentChildren } from "preact";
import { forints, listed, signed } from "../../kit/words";
import { HeldAction } from "../command";
import { cardOf } from "../game";
import { useMark } from "../map/marks";
import { Train } from "../tokens";
import { PASS, type Turn } from "./turn";

const carsOf = ({ cars }: SuggestedRun) => cars.join(" + ") || "no rail car";

interface BestRunsProps {
  turn: Turn;
  /** Stands in the bar, beside the button that runs. */
  beside: ComponentChildren;
  /** Whether the map is in use for another step, so that a run is drawn only once it is chosen. */
  isSideline?: boolean;
}

export function BestRuns({ turn, beside, isSideline }: BestRunsProps) {
  const runs = turn.ahead?.runs ?? [];
  const cars = turn.remembered<string | undefined>("cars", undefined);
  const chosen = runs.find((run) => carsOf(run) === cars.value) ?? runs[0];
  const isDrawn = !isSideline || cars.value !== undefined;
  useMark(turn.game.map.routes, isDrawn ? chosen?.routes : undefined);
  if (!chosen) return null;
  const mayBuyTrains = turn.ahead?.stepsAfterRuns[runs.indexOf(chosen)] === Step.BUY_TRAIN;
  return (
    <>
      <ol class="runs">
        {runs.map((run) => (
          <li key={carsOf(run)} aria-current={run === chosen}>
            <button
              type="button"
              class="summary offer"
              aria-pressed={run === chosen}
              onClick={() => {
                cars.value = carsOf(run);
              }}
            >
              <b>{forints(run.total)}</b>
              <small>{carsOf(run)}</small>
              {run.cost > 0 && (
                <small>
                  costs {run.cost}, <b>{signed(run.netGain)}</b> net
                </small>
              )}
            </button>
          </li>
        ))}
      </ol>
      {isDrawn && (
        <div class="legs">
          {chosen.routes.map((route, number) => (
            <Leg turn={turn} route={route} number={number} />
          ))}
        </div>
      )}
      <div class="bar onward">
        {beside}
        {mayBuyTrains && (
          <HeldAction run={() => turn.play(...chosen.moves, PASS)}>
            Run, and buy no train <small>ends the turn</small>
          </HeldAction>
        )}
        <HeldAction class="primary" run={() => turn.play(...chosen.moves)}>
          Run for {forints(chosen.total)}
          {chosen.cost > 0 && (
            <small>
              {" "}
              paying {forints(chosen.cost)} for {carsOf(chosen)}
            </small>
          )}
          {isSideline && <small> and build no more</small>}
        </HeldAction>
      </div>
    </>
  );
}

function Leg({
  turn,
  route: { train, stops, cars, revenue, subsidy, ciwlBonus },
  number,
}: {
  turn: Turn;
  route: ValuedRoute;
  number: number;
}) {
  const names = stops.map((hex) => cardOf(turn.components.hexes, hex)?.name || hex);
  const extras = [
    cars.length && `with ${listed(cars)}`,
    ciwlBonus && `${ciwlBonus} of it for CIWL's bonus`,
    subsidy && `and ${subsidy} for the mine`,
  ];
  return (
    <small>
      <span class={`swatch route-${number}`} />
      <Train stops={train} />
      {names.join(" – ")}: <b>{revenue}</b>
      {extras.map((extra) => (extra ? `, ${extra}` : ""))}
    </small>
  );
}
