// What is seldom needed: the table's terms, votes, giving up, and the game as files.
import { GameStatus, type SeatView } from "mag18-client";
import { type Fields, Form } from "../../kit/action";
import { api } from "../../kit/api";
import { ask } from "../../kit/confirmation";
import { Field } from "../../kit/fields";
import { isMe, session } from "../../kit/session";
import { counted } from "../../kit/words";
import { Command, HeldAction } from "../command";
import type { Game } from "../game";
import { Terms } from "../terms";
import { Files } from "./files";
import { Refereeing } from "./referee";

export function More({ game }: { game: Game }) {
  const { head, myActiveSeats: mine } = game;
  const seat = mine.find((each) => each.seat === head.position?.toAct) ?? mine[0];
  return (
    <div class="stack">
      {session.value && <Refereeing game={game} />}
      {head.status === GameStatus.PLAYING && seat && <Acts game={game} seat={seat} />}
      <Files game={game} />
      <h3>Terms</h3>
      <Terms view={head} />
      {head.title && head.position && isMe(head.host) && (
        <HeldAction
          class="quiet"
          run={() => game.feed.setTitle("")}
          confirm={{
            title: "Take the title away?",
            text: "A game that has started cannot be given another.",
            yes: "Take it away",
          }}
        >
          Take the title away
        </HeldAction>
      )}
      <a href="/rules.html" target="mag18-rules">
        The rules of 18Mag
      </a>
    </div>
  );
}

function Acts({ game, seat: { seat, clock } }: { game: Game; seat: SeatView }) {
  const ending = { title: "End the game as it stands, if all agree?", yes: "Propose it" };
  const resigning = {
    title: `Give up seat ${seat}?`,
    text: "It makes neutral moves from now on, and ranks last.",
    yes: "Give up",
  };

  async function takeHoliday(fields: Fields) {
    const days = fields.number("days");
    const question = {
      title: `Take ${counted(days, "day")} of holiday?`,
      text: "Your clock stops for that long, and the days are spent even if you move.",
      yes: "Take them",
    };
    if (await ask(question)) await game.send((ofGame) => api.takeHoliday({ ...ofGame, days }));
  }

  return (
    <>
      <h3>At the table</h3>
      <div class="row">
        <Command game={game} send={api.proposePause}>
          Propose a pause
        </Command>
        <HeldAction confirm={ending} run={() => game.play(game.head, { kind: { case: "endGame", value: {} } })}>
          Propose to end now
        </HeldAction>
        <Command game={game} class="danger" confirm={resigning} send={(ofGame) => api.resign({ ...ofGame, seat })}>
          Resign
        </Command>
      </div>
      {clock && clock.holidayDaysLeft > 0 && (
        <Form class="row" submit={takeHoliday}>
          <Field label={`Days of holiday, of ${clock.holidayDaysLeft} left`}>
            <input name="days" type="number" min={1} max={clock.holidayDaysLeft} defaultValue={1} required />
          </Field>
          <button type="submit">Take a holiday</button>
        </Form>
      )}
    </>
  );
}
