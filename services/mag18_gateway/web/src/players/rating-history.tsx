// A rating after each rated game, as a chart and as a table.
import type { Profile, RatedGame } from "mag18-client";
import { api } from "../kit/api";
import { Paged, usePages } from "../kit/paged";
import { gamePath } from "../kit/router";
import { Table } from "../kit/table";
import { when } from "../kit/words";
import { estimate, ordinal } from "./words";

const [WIDTH, HEIGHT, LEFT, MARGIN] = [420, 150, 38, 8];
const MAX_TICKS = 5;

export function RatingHistory({ profile: { accountId } }: { profile: Profile }) {
  const pages = usePages(
    (page, options) => api.listRatingHistory({ ...page, accountId }, options),
    (answer) => answer.games,
    [],
  );
  return (
    <section class="card stack">
      <h2>Rating, game by game</h2>
      <Paged pages={pages} whenEmpty="No game counts.">
        {(games) => (
          <>
            {games.length > 1 && <Chart games={[...games].reverse()} />}
            <Table
              headings={["Game ended", "Place", "Rating after"]}
              rows={games.map(({ gameId, endedAt, place, players, rating }) => [
                <a href={gamePath(gameId)}>{when(endedAt)}</a>,
                <span class="figure">{`${ordinal(place)} of ${players}`}</span>,
                <span class="figure">{estimate(rating)}</span>,
              ])}
            />
          </>
        )}
      </Paged>
    </section>
  );
}

/** The oldest game is first. */
function Chart({ games }: { games: RatedGame[] }) {
  const ratings = (deviations: number) =>
    games.map(({ rating }) => (rating?.value ?? 0) + deviations * (rating?.uncertainty ?? 0));
  const [lowest, highest] = [Math.min(...ratings(-1)), Math.max(...ratings(1))];
  const step = 100 * Math.ceil((highest - lowest) / (MAX_TICKS - 1) / 100);
  const [bottom, top] = [step * Math.floor(lowest / step), step * Math.ceil(highest / step)];
  const ticks = Array.from({ length: (top - bottom) / step + 1 }, (_, index) => bottom + index * step);
  const x = (index: number) => LEFT + ((WIDTH - LEFT - MARGIN) * index) / (games.length - 1);
  const y = (value: number) => HEIGHT - MARGIN - ((HEIGHT - 2 * MARGIN) * (value - bottom)) / (top - bottom);
  const points = (deviations: number) => ratings(deviations).map((value, index) => `${x(index)},${y(value)}`);
  return (
    <figure class="rating-chart">
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label="The ratings in the table below">
        <polygon points={[...points(1), ...points(-1).reverse()].join(" ")} />
        {ticks.map((tick) => (
          <>
            <path d={`M${LEFT},${y(tick)}H${WIDTH - MARGIN}`} />
            <text x={LEFT - 5} y={y(tick) + 4} text-anchor="end">
              {tick}
            </text>
          </>
        ))}
        <polyline points={points(0).join(" ")} />
      </svg>
      <p class="hint">The latest {games.length} games, the oldest at the left. The band is the uncertainty.</p>
    </figure>
  );
}
