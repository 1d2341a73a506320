// The panel that says what the game waits for, and offers the player's moves.
import { type Signal, useSignal } from "@preact/signals";
import { GameStatus, Outcome, Step } from "mag18-client";
import type { ComponentType } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { api } from "../kit/api";
import { RuleLink } from "../kit/rules";
import { isMe } from "../kit/session";
import { Absences } from "./absence";
import { Charter } from "./charter";
import { Command, IsHeld } from "./command";
import { type Game, nameOf, seatOf } from "./game";
import { Past, Pause, Proposal } from "./interludes";
import { Result } from "./result";
import { Seating, Vacancies } from "./seats";
import { Dividend } from "./steps/dividend";
import { Draft } from "./steps/draft";
import { RunStep, ScrapStep } from "./steps/onward";
import { Station } from "./steps/station";
import { Stock } from "./steps/stock";
import { Track } from "./steps/track";
import { BuyTrains } from "./steps/trains";
import { MoveButton, Turn } from "./steps/turn";

/** For so long after the game has changed, and after each click meanwhile, a click was meant for what was there before. */
const SETTLE_MS = 500;

const STEPS = new Map<Step, [task: string, choices: ComponentType<{ turn: Turn }>]>([
  [Step.DRAFT, ["make a pick", Draft]],
  [Step.STOCK, ["trade shares", Stock]],
  [Step.TRACK, ["lay track", Track]],
  [Step.STATION, ["place a station", Station]],
  [Step.SCRAP, ["run the trains", ScrapStep]],
  [Step.RUN, ["run the trains", RunStep]],
  [Step.BUY_TRAIN, ["buy trains", BuyTrains]],
  [Step.DIVIDEND, ["pay a dividend", Dividend]],
]);

export function Prompt({ game }: { game: Game }) {
  const { version, position } = game.head;
  const isSending = game.isSending.value;
  const panel = useRef<HTMLElement>(null);
  const announcement = useSignal("");
  const memory = useMemo(() => new Map<string, Signal>(), [position?.roundName, position?.company, position?.toAct]);
  const { isSettled, unsettle } = useSettling(version);

  useLayoutEffect(() => {
    announcement.value = panel.current?.querySelector("h2")?.textContent ?? "";
  });
  // After a move the focus is on no button, so that Enter makes no second one.
  useLayoutEffect(() => {
    const focused = document.activeElement;
    const isMine = version === game.played.at(-1)?.to && focused?.closest(".prompt, .map");
    if (isMine || focused === document.body) panel.current?.focus({ preventScroll: true });
  }, [version]);

  return (
    <section
      ref={panel}
      class={game.waitsForMe && !game.past.value ? "prompt mine" : "prompt"}
      tabIndex={-1}
      aria-label="What happens next"
      onClickCapture={() => isSettled || unsettle()}
    >
      <p class="unseen" role="status">
        {announcement}
      </p>
      <IsHeld.Provider value={isSending || !isSettled}>
        <Situation game={game} memory={memory} />
      </IsHeld.Provider>
      {isSending && (
        <p class="sending" role="status">
          Sending…
        </p>
      )}
    </section>
  );
}

function useSettling(version: number) {
  const settledVersion = useSignal(version);
  const timer = useRef(0);
  function unsettle() {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      settledVersion.value = version;
    }, SETTLE_MS);
  }
  useLayoutEffect(unsettle, [version]);
  return { isSettled: settledVersion.value === version, unsettle };
}

function Situation({ game, memory }: { game: Game; memory: Map<string, Signal> }) {
  const { view } = game;
  if (game.past.value) return <Past game={game} />;
  if (view.status === GameStatus.CANCELLED) return <h2>This game was called off</h2>;
  if (view.status === GameStatus.WAITING || !view.position) return <Seating game={game} />;
  if (view.status === GameStatus.FINISHED) return <Result game={game} />;
  const { proposal, pause, position } = view;
  return (
    <>
      {proposal ? (
        <Proposal game={game} proposal={proposal} />
      ) : pause ? (
        <Pause game={game} byReferee={pause.byReferee} />
      ) : (
        <Playing turn={new Turn(game, view, position, memory)} />
      )}
      <div class="stack aside">
        <Vacancies game={game} />
        <Absences game={game} />
      </div>
    </>
  );
}

function Playing({ turn }: { turn: Turn }) {
  const {
    game,
    view,
    position: { step, toAct },
  } = turn;
  const [task, Choices] = STEPS.get(step) ?? ["move", undefined];
  const isMine = game.waitsForMe && isMe(seatOf(view, toAct)?.holder);
  const who = isMine ? `Your turn${view.hotseat ? `, seat ${toAct}` : ""}:` : `${nameOf(view, toAct)} is to`;
  const rule = game.components.steps.find((card) => card.step === step)?.rule;
  const aids = [...turn.moves("spendTerrainToken"), ...turn.moves("useSupporter")];
  return (
    <>
      <header>
        <h2>
          {who} {task}
        </h2>
        {rule && <RuleLink number={rule} />}
        <Undo game={game} />
      </header>
      <ClosedProposal game={game} />
      <Charter turn={turn} />
      {isMine && aids.length > 0 && (
        <div class="row">
          {aids.map((legal) => (
            <MoveButton key={legal.label} turn={turn} legal={legal} class="small aid" />
          ))}
        </div>
      )}
      {isMine && Choices && <Choices turn={turn} />}
    </>
  );
}

/** An offer or vote that came to nothing leaves the position as it was, so the page must say so. */
function ClosedProposal({ game }: { game: Game }) {
  const entry = game.feed.log.at(game.head.version);
  const hasFailed = entry?.events.some(
    ({ kind }) => kind.case === "proposalClosed" && kind.value.outcome !== Outcome.ACCEPTED,
  );
  return hasFailed ? (
    <p class="news" role="status">
      {entry?.lines.map(({ text }) => text).join(" ")}
    </p>
  ) : null;
}

/** One click may have made several moves, and they are taken back together. */
function Undo({ game }: { game: Game }) {
  const [offer] = game.mySeats.flatMap(({ undo }) => undo ?? []).sort((a, b) => b.toVersion - a.toVersion);
  if (!offer) return null;
  const click = game.played.find(({ from, to }) => from <= offer.toVersion && offer.toVersion < to);
  const request = { expectedVersion: game.head.version, toVersion: click?.from ?? offer.toVersion };
  return (
    <Command game={game} class="quiet small undo" send={(ofGame) => api.requestUndo({ ...ofGame, ...request })}>
      {offer.needsConsentOf.length ? "Ask to undo" : "Undo"}
    </Command>
  );
}
