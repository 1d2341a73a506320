import { type Fields, Form } from "../kit/action";
import { api } from "../kit/api";
import { Field } from "../kit/fields";
import { Pending, useTitle } from "../kit/page";
import { Paged, usePages } from "../kit/paged";
import { PlayerLink } from "../kit/player-link";
import { navigate, playerPath } from "../kit/router";
import { Sections } from "../kit/sections";
import { isMe } from "../kit/session";
import { Table } from "../kit/table";
import { estimate, LINKS } from "./words";

export const People = () => <Leaderboard bots={false} />;
export const Bots = () => <Leaderboard bots />;

function Leaderboard({ bots }: { bots: boolean }) {
  useTitle("Leaderboard");
  const pages = usePages(
    (page, options) => api.listLeaderboard({ ...page, bots }, options),
    (answer) => answer.players,
    [],
    50,
  );
  if (!pages.value) return <Pending error={pages.error} />;
  return (
    <Sections heading="Leaderboard" links={LINKS}>
      <section class="card stack">
        <Paged pages={pages} whenEmpty={`No ${bots ? "bot" : "one"} has finished a rated game yet.`}>
          {(players) => (
            <Table
              headings={["Player", "Ranked by", "Rating", "Games"]}
              keys={players.map(({ player }) => player?.accountId ?? "")}
              rows={players.map(({ rank, player, rating, ratedGames }) => [
                <>
                  {rank}. <PlayerLink person={player} /> {isMe(player) && <span class="tag">you</span>}
                </>,
                <b>{Math.round(rating?.conservative ?? 0)}</b>,
                <span class="figure">{estimate(rating)}</span>,
                ratedGames,
              ])}
            />
          )}
        </Paged>
        <p class="hint">
          Players are ranked by their rating less twice its uncertainty (±), so one lucky game does not put a newcomer
          first. Only rated games count.
        </p>
        <Form class="row" submit={find}>
          <Field label="Find a player by name">
            <input name="handle" required autocomplete="off" autocapitalize="none" />
          </Field>
          <button type="submit">Find</button>
        </Form>
      </section>
    </Sections>
  );
}

async function find(fields: Fields) {
  const { profile } = await api.getProfile({ handle: fields.text("handle") });
  navigate(playerPath(profile?.handle ?? ""));
}
