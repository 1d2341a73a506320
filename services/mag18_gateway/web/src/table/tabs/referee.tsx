// A referee's acts. Each needs a reason, which stays in the log.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { GameStatus, type GameView, type RefereeAct, type RefereeActSchema, Scope } from "mag18-client";
import { useState } from "preact/hooks";
import { type Fields, Form } from "../../kit/action";
import { api } from "../../kit/api";
import { ask, type Question } from "../../kit/confirmation";
import { type Choice, Field, Select } from "../../kit/fields";
import { useLoad } from "../../kit/load";
import { Mistake } from "../../kit/notices";
import { isMe } from "../../kit/session";
import { counted, forints } from "../../kit/words";
import { type Game, type MoveInit, nameOf } from "../game";
import { accountIdOf, PlayerFields, playerOf } from "../people";

type Kind = NonNullable<RefereeAct["kind"]["case"]>;
type Act = NonNullable<MessageInitShape<typeof RefereeActSchema>["kind"]>;

const NEUTRAL = "The neutral move";
const toChoose = (choices: Choice[]): Choice[] => [["", "Choose"], ...choices];

/** Nothing, unless the player is one of the game's referees or an admin. */
export function Refereeing({ game }: { game: Game }) {
  const { value } = useLoad((options) => api.whoAmI({}, options), []);
  const isAdmin = value?.tokenInfo?.scopes.includes(Scope.ADMIN) ?? false;
  return isAdmin || game.head.referees.some(isMe) ? <Acts game={game} isAdmin={isAdmin} /> : null;
}

function actsOn({ status, pause, settings, referees, origin }: GameView, isAdmin: boolean): Choice[] {
  const [isPlaying, isWaiting] = [status === GameStatus.PLAYING, status === GameStatus.WAITING];
  const acts: [Kind, string, unknown][] = [
    ["pausePlay", "Pause play", isPlaying && !pause?.byReferee],
    ["resumePlay", "Resume play", pause],
    ["addTime", "Give a seat more time", isPlaying && settings?.clock],
    ["moveForSeat", "Move for the seat to act", isPlaying],
    ["rewind", isPlaying ? "Take moves back" : "Reopen the game", isPlaying || status === GameStatus.FINISHED],
    ["replacePlayer", `Replace a player${origin?.tournamentId ? ", for no points" : ""}`, isPlaying || isWaiting],
    ["forfeitSeat", "Forfeit a seat", isPlaying],
    ["endPlay", isPlaying ? "End the game as it stands" : "Call the game off", isPlaying || isWaiting],
    ["nameReferee", "Name a referee", isAdmin],
    ["removeReferee", "Remove a referee", isAdmin && referees.length],
  ];
  return acts.filter(([, , isPossible]) => isPossible).map(([kind, label]) => [kind, label]);
}

function Acts({ game, isAdmin }: { game: Game; isAdmin: boolean }) {
  const { head } = game;
  const [wanted, setWanted] = useState("");
  const acts = actsOn(head, isAdmin);
  const kind = acts.some(([each]) => each === wanted) ? (wanted as Kind) : undefined;

  async function submit(fields: Fields, form: HTMLFormElement) {
    if (!kind) return;
    const [act, { text, ...question }] = await actOf(kind, fields, head);
    const reason = fields.text("reason");
    if (!(await ask({ ...question, text: `${text ?? ""} Everyone who can see the game will read: “${reason}”` })))
      return;
    // Seats get new numbers at the start, and a move or a rewind is meant for one position.
    const isForThisVersion = !head.position || kind === "moveForSeat" || kind === "rewind";
    const expectedVersion = isForThisVersion ? head.version : undefined;
    await game.send((ofGame) => api.intervene({ ...ofGame, act: { kind: act }, reason, expectedVersion }));
    const field = form.elements.namedItem("reason") as HTMLInputElement;
    if (field.value === reason) field.value = "";
    setWanted((now) => (now === kind ? "" : now));
  }

  return acts.length ? (
    <Form class="stack" aria-label="As a referee" submit={submit}>
      <h3>As a referee</h3>
      <Field label="Act">
        <select required value={kind ?? ""} onChange={(event) => setWanted(event.currentTarget.value)}>
          {toChoose(acts).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </Field>
      {kind && <ActFields key={kind} game={game} kind={kind} />}
      <Field label="Reason, which stays in the log">
        <input name="reason" required maxLength={500} autocomplete="off" />
      </Field>
      <button type="submit">Act as a referee</button>
    </Form>
  ) : null;
}

function ActFields({ game, kind }: { game: Game; kind: Kind }) {
  const { seats, referees, version, origin } = game.head;
  const looked = game.past.value?.view.version;
  return (
    <>
      {["addTime", "replacePlayer", "forfeitSeat"].includes(kind) && (
        <Field label="Seat">
          <Select name="seat" required choices={toChoose(seats.map(({ seat, name }) => [seat, `${seat}: ${name}`]))} />
        </Field>
      )}
      {kind === "addTime" && (
        <Field label="Minutes">
          <input name="minutes" type="number" min={1} max={9_999_999} required />
        </Field>
      )}
      {kind === "moveForSeat" && <MoveFields view={game.head} />}
      {kind === "rewind" && (
        <Field label="Back to version: type it, or choose a line of the log">
          <input key={looked} name="version" type="number" min={0} max={version} defaultValue={looked} required />
        </Field>
      )}
      {kind === "replacePlayer" && <PlayerFields />}
      {kind === "replacePlayer" && origin?.tournamentId && (
        <p class="hint">For a newcomer who is to earn points, make a substitution on the tournament's page.</p>
      )}
      {kind === "nameReferee" && (
        <Field label="The referee's name">
          <input name="handle" required autocomplete="off" autocapitalize="none" />
        </Field>
      )}
      {kind === "removeReferee" && (
        <Field label="Referee">
          <Select
            name="referee"
            required
            choices={toChoose(referees.map(({ accountId, handle }) => [accountId, handle]))}
          />
        </Field>
      )}
    </>
  );
}

function MoveFields({ view: { legalMoves } }: { view: GameView }) {
  const [label, setLabel] = useState("");
  const { maxPrice } = legalMoves.find((legal) => legal.label === label) ?? {};
  const labels = [NEUTRAL, ...legalMoves.map((legal) => legal.label)];
  return (
    <>
      <Field label="Move">
        <Select
          name="move"
          required
          choices={toChoose(labels.map((each) => [each, each]))}
          onChange={(event) => setLabel(event.currentTarget.value)}
        />
      </Field>
      {maxPrice !== undefined && (
        <Field label={`Price, up to ${forints(maxPrice)}`}>
          <input name="price" type="number" min={1} max={maxPrice} required />
        </Field>
      )}
    </>
  );
}

/** The act, and the question that says what it does. */
async function actOf(kind: Kind, fields: Fields, view: GameView): Promise<[Act, Question]> {
  const seat = fields.number("seat");
  const name = nameOf(view, seat);
  switch (kind) {
    case "pausePlay":
      return [
        { case: kind, value: {} },
        { title: "Pause play and the clocks?", yes: "Pause" },
      ];
    case "resumePlay":
      return [
        { case: kind, value: {} },
        { title: "Resume play and the clocks?", yes: "Resume play" },
      ];
    case "addTime": {
      const minutes = fields.number("minutes");
      const title = `Give ${name} ${counted(minutes, "minute")} more?`;
      return [
        { case: kind, value: { seat, time: { seconds: BigInt(60 * minutes) } } },
        { title, yes: "Add the time" },
      ];
    }
    case "moveForSeat": {
      const [move, label] = moveOf(fields, view);
      const title = `Move for ${nameOf(view, view.position?.toAct ?? 0)}?`;
      return [
        { case: kind, value: { move } },
        { title, text: `${label}.`, yes: "Make the move" },
      ];
    }
    case "rewind": {
      const toVersion = fields.number("version");
      const title = `Take back every move since version ${toVersion}?`;
      return [
        { case: kind, value: { toVersion } },
        { title, yes: "Take them back" },
      ];
    }
    case "replacePlayer": {
      const { player, name: newcomer } = await playerOf(fields);
      const title = `Give the seat of ${name} to ${newcomer}?`;
      return [
        { case: kind, value: { seat, player } },
        { title, yes: "Replace them" },
      ];
    }
    case "forfeitSeat": {
      const text = "The seat makes neutral moves from now on, and ranks last.";
      return [
        { case: kind, value: { seat } },
        { title: `Put ${name} out of the game?`, text, yes: "Forfeit the seat" },
      ];
    }
    case "endPlay": {
      const title = view.position ? "End the game, and score it as it stands?" : "Call this game off?";
      return [
        { case: kind, value: {} },
        { title, yes: "End it" },
      ];
    }
    case "nameReferee": {
      const handle = fields.text("handle");
      const value = { accountId: await accountIdOf(handle) };
      return [
        { case: kind, value },
        { title: `Make ${handle.trim()} a referee of this game?`, yes: "Name them" },
      ];
    }
    case "removeReferee": {
      const accountId = fields.text("referee");
      const title = `Remove ${view.referees.find((each) => each.accountId === accountId)?.handle} as a referee?`;
      return [
        { case: kind, value: { accountId } },
        { title, yes: "Remove them" },
      ];
    }
  }
}

/** The neutral move is sent as none. */
function moveOf(fields: Fields, { legalMoves }: GameView): [MoveInit | undefined, string] {
  const label = fields.text("move");
  if (label === NEUTRAL) return [undefined, label];
  const move = legalMoves.find((legal) => legal.label === label)?.move;
  if (!move) throw new Mistake("That move is no longer legal.");
  if (move.kind.case !== "buyTrainFromMinor") return [move, label];
  const value = { ...move.kind.value, price: fields.number("price") };
  const bought = `Buy minor ${value.seller}'s ${value.train}-train for ${forints(value.price)}`;
  return [{ kind: { case: move.kind.case, value } }, bought];
}
