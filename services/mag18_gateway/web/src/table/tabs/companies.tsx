// The majors and who holds them, the minors, the trains, and the supporters.
import type { Components, GameView, MajorView, Position, SeatView } from "mag18-client";
import { RuleLink } from "../../kit/rules";
import { Table } from "../../kit/table";
import { counted, forints } from "../../kit/words";
import { type Game, nameOf } from "../game";
import { NamedToken, ofMinor, Token, Train } from "../tokens";

interface PartProps {
  view: GameView;
  position: Position;
  components: Components;
}

export function Companies({ game: { view, components } }: { game: Game }) {
  if (!view.position) return <p class="hint">The companies appear when the game starts.</p>;
  const props = { view, components, position: view.position };
  return (
    <div class="stack">
      <Majors {...props} />
      <Minors {...props} />
      <Depot {...props} />
      <Charters {...props} />
    </div>
  );
}

/** A seat's percentage of a major, starred for its director. */
export function Stake({ seat, major: { major, director } }: { seat: SeatView; major: MajorView }) {
  const percent = seat.holdings.find((holding) => holding.major === major)?.percent;
  return percent && director === seat.seat ? <b title="Director">★{percent}</b> : (percent ?? "–");
}

function Majors({ view: { seats }, position, components }: PartProps) {
  const holders = seats.map(({ seat, name }) => (
    <span class="seat" title={name}>
      {seat}
    </span>
  ));
  const rows = position.majors.map((major) => [
    seats.length > 4 ? major.major : <NamedToken major={major.major} />,
    major.price,
    major.cash,
    major.pool,
    ...seats.map((seat) => <Stake seat={seat} major={major} />),
  ]);
  return (
    <>
      <Table caption="Majors" headings={["Major", "Price", "Cash", "Pool", ...holders]} rows={rows} />
      <p class="hint">
        The pool counts the shares that nobody holds. Each seat's holding is in percent, and ★ marks the director. A
        player may hold {position.certificateLimit} certificates:{" "}
        {seats.map(({ seat, certificates }) => `seat ${seat} has ${certificates}`).join(", ")}. Each major's station
        makes its city worth {forints(components.majorStationBonus)} more (<RuleLink number="8.3" />
        ).
      </p>
    </>
  );
}

function Minors({ view, position }: PartProps) {
  const rows = position.minors.map((minor) => [
    <span class="named">
      <Token company={ofMinor(minor.minor)} />
      <bdi>{minor.owner ? nameOf(view, minor.owner) : "in the draft"}</bdi>
    </span>,
    minor.cash,
    minor.trains.length ? minor.trains.map((stops) => <Train stops={stops} />) : "none",
    minor.stationsLeft,
    minor.terrainTokens || "–",
  ]);
  return (
    <Table caption="Minors" headings={["Owner", "Cash", "Trains", "Stations left", "Terrain tokens"]} rows={rows} />
  );
}

function Depot({ position, components }: PartProps) {
  const rows = components.trains.map(({ stops, price, supplier, supplierReceives }) => [
    <>
      <Train stops={stops} />
      {position.unsoldTrains.includes(stops) && <span class="hint"> first sale starts a phase</span>}
    </>,
    price,
    `${supplier} gets ${supplierReceives}`,
  ]);
  return (
    <>
      <Table caption="Trains" headings={["Train", "Price", "Supplier"]} rows={rows} />
      {position.idleRounds > 0 && (
        <p class="hint">
          No new train for {counted(position.idleRounds, "operating round")} (<RuleLink number="14.3" />
          ).
        </p>
      )}
    </>
  );
}

function Charters({ position, components: { majors, supporters } }: PartProps) {
  return (
    <dl class="charters">
      {majors.map(({ id, name, earnsFrom }) => (
        <>
          <dt>
            <NamedToken major={id} /> <span class="hint">{name}</span>
          </dt>
          <dd>Earns from {earnsFrom}</dd>
        </>
      ))}
      {supporters.map(({ id, name, terms }) => (
        <>
          <dt>
            {id} <span class="hint">{name}</span>
          </dt>
          <dd>
            Supporter: {terms}
            {position.supportersUsed.includes(id) && " (used in this round)"}
          </dd>
        </>
      ))}
    </dl>
  );
}
