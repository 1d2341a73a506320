// What an account's public games say of it.
import type { HeadToHead, Profile } from "mag18-client";
import { useState } from "preact/hooks";
import { type Fields, Form } from "../kit/action";
import { api } from "../kit/api";
import { Field } from "../kit/fields";
import { useLoad } from "../kit/load";
import { DeadEnd, Pending, useTitle } from "../kit/page";
import { Paged, usePages } from "../kit/paged";
import { PlayerLink } from "../kit/player-link";
import { Sections } from "../kit/sections";
import { Table } from "../kit/table";
import { counted, duration, secondsOf } from "../kit/words";
import { GameList } from "../lobby/game-list";
import { RatingHistory } from "./rating-history";
import { estimate, ordinal } from "./words";

export function ProfilePage({ id: handle }: { id: string }) {
  const { value, error } = useLoad((options) => api.getProfile({ handle }, options), []);
  useTitle(value?.profile?.handle);
  if (error?.code === "NO_SUCH_ACCOUNT") return <DeadEnd>{error.message}</DeadEnd>;
  if (!value?.profile) return <Pending error={error} />;
  const { profile } = value;
  const heading = (
    <>
      <bdi>{profile.handle}</bdi> {profile.bot && <span class="tag">bot</span>}
    </>
  );
  return (
    <Sections heading={heading}>
      <Figures {...profile} />
      {profile.ratedGames > 0 && <RatingHistory profile={profile} />}
      {profile.games > 0 && <Places {...profile} />}
      {profile.headToHead.length > 0 && <Opponents {...profile} />}
      <Games {...profile} />
    </Sections>
  );
}

function Figures({ rating, rank, bot, games, wins, ratedGames, usualTimeToMove: time }: Profile) {
  const figures = [
    ["Rating", estimate(rating) || "None yet", `from ${counted(ratedGames, "rated game")}`],
    [
      "Rank",
      rank || "None yet",
      rank > 0 && <a href={bot ? "/leaderboard/bots" : "/leaderboard"}>among {bot ? "bots" : "people"}</a>,
    ],
    ["Games", games, `${wins} won`],
    [
      "Usual time to move",
      time ? (secondsOf(time) < 1 ? "Under a second" : duration(time).split(" ", 4).join(" ")) : "Unknown",
      "",
    ],
  ];
  return (
    <section class="card stack">
      <dl class="profile-figures">
        {figures.map(([name, figure, remark]) => (
          <div>
            <dt>{name}</dt>
            <dd>
              <b>{figure}</b>
              <span class="hint">{remark}</span>
            </dd>
          </div>
        ))}
      </dl>
      <p class="hint">
        These come from finished public games. The ± is the rating’s uncertainty, which falls with each rated game.
      </p>
    </section>
  );
}

function Places({ places }: Profile) {
  const all = Array.from({ length: Math.max(...places.map(({ players }) => players)) }, (_, index) => index);
  const rows = places.map(({ players, counts, ratedCounts }) => [
    `${players} players`,
    ...all.map(
      (index) => index < players && `${counts[index] ?? 0}${ratedCounts[index] ? ` (${ratedCounts[index]})` : ""}`,
    ),
  ]);
  return (
    <section class="card stack">
      <h2>Places</h2>
      <Table headings={["Games of", ...all.map((index) => ordinal(index + 1))]} rows={rows} />
      <p class="hint">In brackets, how many of them were rated.</p>
    </section>
  );
}

function Opponents({ accountId, handle, headToHead }: Profile) {
  const [found, setFound] = useState<{ name: string; met: HeadToHead[] }>();
  async function find(fields: Fields) {
    const name = fields.text("opponent").trim();
    const answer = name && (await api.getProfile({ accountId, opponentHandle: name }));
    setFound(answer ? { name, met: answer.profile?.headToHead.filter(({ games }) => games) ?? [] } : undefined);
  }
  const rows = (found?.met ?? headToHead).map(({ opponent, games, ahead, level, behind }) => [
    <PlayerLink person={opponent} />,
    games,
    ahead,
    level,
    behind,
  ]);
  return (
    <section class="card stack">
      <h2>Head to head</h2>
      {rows.length ? (
        <Table headings={["Against", "Games", "Ahead", "Level", "Behind"]} rows={rows} />
      ) : (
        <p>
          <bdi>{handle}</bdi> has finished no public game with <bdi>{found?.name}</bdi>.
        </p>
      )}
      <Form class="row" submit={find}>
        <Field label="Against one opponent">
          <input name="opponent" autocomplete="off" autocapitalize="none" placeholder="Those met most" />
        </Field>
        <button type="submit">Compare</button>
      </Form>
    </section>
  );
}

function Games({ accountId }: Profile) {
  const pages = usePages(
    (page, options) => api.listGames({ ...page, accountId }, options),
    (answer) => answer.games,
    [],
    10,
  );
  return (
    <section class="card stack">
      <h2>Games</h2>
      <Paged pages={pages} whenEmpty="None that you may see.">
        {(games) => <GameList games={games} />}
      </Paged>
    </section>
  );
}
