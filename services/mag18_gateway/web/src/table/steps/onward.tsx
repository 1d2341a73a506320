// The rest of a company's turn, offered with the present step, so that routine passes need no click of their own.
import { Step, type StepAhead } from "mag18-client";
import { api } from "../../kit/api";
import { useLoad } from "../../kit/load";
import { RuleLink } from "../../kit/rules";
import { capitalised, listed } from "../../kit/words";
import { HeldAction } from "../command";
import { ofMinor } from "../tokens";
import { ByHand } from "./by-hand";
import { Dividend } from "./dividend";
import { BestRuns } from "./run";
import { MoveButton, PassButton, type Turn } from "./turn";

const FORGONE = new Map([
  [Step.TRACK, "lays no more track"],
  [Step.STATION, "places no station"],
]);

/** The steps that passing would reach, the present one first. With none, the server could not say. */
export function useAhead({ view: { gameId, version } }: Turn): StepAhead[] | undefined {
  const { value, error, isCurrent } = useLoad(
    (options) => api.lookAhead({ gameId, atVersion: version }, options),
    [version],
  );
  if (!isCurrent) return undefined;
  return error ? [] : value?.steps;
}

/** Whether a standing order would make the company's run or dividend, before one that was chosen here could be sent. */
function useIsOrdered({ game, view, position: { toAct, company } }: Turn): boolean | undefined {
  const { value, isCurrent } = useLoad(
    (options) => api.getStandingOrders({ gameId: game.id, seat: toAct }, options),
    [view.version, game.orderChanges.value],
  );
  if (!isCurrent) return undefined;
  return (value?.orders ?? []).some(({ stopped, instruction }) => {
    if (stopped) return false;
    if (instruction?.kind.case === "alwaysRunBest") return ofMinor(instruction.kind.value.minor) === company;
    return instruction?.kind.case === "alwaysPayAll" && instruction.kind.value.major === company;
  });
}

function Ordered({ what }: { what: string }) {
  return (
    <p class="hint">Your standing order then makes the {what}. To choose it yourself, remove the order in Plans.</p>
  );
}

/** What a step that may be passed ends with: its pass, and beside that the run or the dividend that lies ahead. */
export function Onward({ turn, steps }: { turn: Turn; steps: StepAhead[] | undefined }) {
  const last = steps?.at(-1);
  const forgone = steps?.slice(0, -1).flatMap(({ step }) => FORGONE.get(step) ?? []) ?? [];
  const pass = <PassButton turn={turn} />;
  const isOrdered = useIsOrdered(turn);
  const isRun = last?.step === Step.RUN;
  const liesAhead = last && (last.runs.length > 0 || last.step === Step.DIVIDEND);
  if (!liesAhead || isOrdered !== false) {
    return (
      <>
        {liesAhead && isOrdered && <Ordered what={isRun ? "run" : "payment"} />}
        <div class="bar onward">
          {pass}
          {steps && isOrdered !== undefined ? <span /> : <p class="hint">Looking ahead…</p>}
        </div>
      </>
    );
  }
  const note = `${capitalised(turn.position.company)} then ${listed(forgone)}.`;
  return (
    <>
      <h3>Or {isRun ? "run" : "pay a dividend"} at once</h3>
      <p class="hint">{note}</p>
      {isRun ? (
        <BestRuns turn={turn.at(last)} beside={pass} isSideline />
      ) : (
        <Dividend turn={turn.at(last)} beside={pass} />
      )}
    </>
  );
}

/** Hardly anyone scraps a train, so this step shows the run. */
export function ScrapStep({ turn }: { turn: Turn }) {
  const [ahead, isOrdered] = [useAhead(turn), useIsOrdered(turn)];
  const steps = isOrdered === undefined ? undefined : ahead;
  const run = steps?.find(({ step }) => step === Step.RUN);
  const isByHand = turn.remembered("is by hand", false);
  const isOpen = turn.remembered("is scrapping", false);

  async function pickByHand() {
    await turn.play(turn.moves("pass")[0]?.move);
    isByHand.value = true;
  }

  const byHand = (
    <HeldAction class="quiet" run={pickByHand}>
      Pick routes by hand
    </HeldAction>
  );
  return (
    <>
      <details
        open={isOpen.value}
        onToggle={(event) => {
          isOpen.value = event.currentTarget.open;
        }}
      >
        <summary>Scrap a train first</summary>
        <div class="row">
          {turn.moves("scrapTrain").map((legal) => (
            <MoveButton
              key={legal.label}
              turn={turn}
              legal={legal}
              class="small danger"
              confirm={{
                title: `${legal.label}?`,
                text: "The minor gets nothing for it, and cannot run it in this turn.",
                yes: "Scrap it",
              }}
            />
          ))}
        </div>
      </details>
      {!steps && <p class="hint">Working out the best runs…</p>}
      {steps && steps.length > 0 && !run && (
        <p class="hint">
          The minor has no route to run (<RuleLink number="6.2" />
          ).
        </p>
      )}
      {run && isOrdered && <Ordered what="run" />}
      {run?.runs.length && !isOrdered ? (
        <BestRuns turn={turn.at(run)} beside={byHand} />
      ) : (
        steps && (
          <div class="bar">
            <PassButton turn={turn} />
          </div>
        )
      )}
    </>
  );
}

export function RunStep({ turn }: { turn: Turn }) {
  const steps = useAhead(turn);
  const isByHand = turn.remembered("is by hand", false);
  const toggle = (
    <button
      type="button"
      class="quiet"
      onClick={() => {
        isByHand.value = !isByHand.value;
      }}
    >
      {isByHand.value ? "Back to the best runs" : "Pick routes by hand"}
    </button>
  );
  if (isByHand.value) return <ByHand turn={turn} beside={toggle} />;
  if (steps?.[0]?.runs.length) return <BestRuns turn={turn.at(steps[0])} beside={toggle} />;
  return (
    <>
      {!steps && <p class="hint">Working out the best runs…</p>}
      {steps?.[0] && (
        <p class="news">
          No run can use the rail cars as things stand. Use a supporter first (<RuleLink number="10.10" />
          ).
        </p>
      )}
      <div class="bar onward">
        {toggle}
        {steps && turn.moves("runBest").map((legal) => <MoveButton turn={turn} legal={legal} class="primary" />)}
      </div>
    </>
  );
}
