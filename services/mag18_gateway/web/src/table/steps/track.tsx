// Laying a tile: choose a hex, choose one of the ways in which a tile fits there, and lay it.
import { type DrawnLay, Step } from "mag18-client";
import { useLayoutEffect, useRef } from "preact/hooks";
import { api } from "../../kit/api";
import { useLoad } from "../../kit/load";
import { forints } from "../../kit/words";
import { parseSvg } from "../map/drawing";
import { useMark } from "../map/marks";
import { useFocusOn } from "./focus";
import { Onward, useAhead } from "./onward";
import { Cities, chosenCity, Placing } from "./station";
import { MoveButton, payments, type Turn } from "./turn";

const nameOf = ({ tile, rotation }: { tile: string; rotation: number }) => `Tile ${tile}, rotation ${rotation}`;

export function Track({ turn }: { turn: Turn }) {
  const {
    game,
    position,
    view: { gameId, version },
  } = turn;
  const steps = useAhead(turn);
  const lays = turn.moves("layTile");
  const hexes = [...new Set(lays.map((lay) => lay.of.hex))];
  // A tile that is laid, or taken back, ends the choice. Any other update leaves it.
  const board = JSON.stringify(position.tiles);
  const choice = turn.remembered<{ board?: string; hex?: string; lay?: string }>("tile", {});
  const hex = hexes.find((each) => each === choice.value.hex && board === choice.value.board);
  const drawn = useLoad(
    async (options) => (hex ? (await api.drawLays({ gameId, atVersion: version, hex }, options)).lays : []),
    [hex, lays.length],
  );
  const drawings = (drawn.isCurrent && !drawn.error && drawn.value?.filter(({ repeats }) => !repeats)) || [];
  const current = drawings.find((each) => nameOf(each) === choice.value.lay) ?? drawings[0];
  const focus = useFocusOn(hex);
  const station = steps?.find(({ step }) => step === Step.STATION);
  const atStation = station && turn.at(station);
  const city = !hex && atStation && chosenCity(atStation);

  function choose(hex?: string, drawing?: DrawnLay) {
    choice.value = { board, hex, lay: drawing && nameOf(drawing) };
  }

  const next = current && drawings[(drawings.indexOf(current) + 1) % drawings.length];
  const targets = hexes.map((each) => ({
    hex: each,
    label: `Build on ${game.place(each)}`,
    isChosen: each === hex,
    choose: () => choose(each, each === hex ? next : undefined),
  }));
  useMark(game.map.targets, city ? [{ hex: city.of.hex, city: city.of.city, isChosen: true }] : targets);
  useMark(game.map.preview, hex && current ? { hex, svg: current.svg } : undefined);

  if (city) return <Placing turn={atStation} />;
  if (!hex) {
    return (
      <>
        <p>
          {lays.length
            ? `Choose ${hexes.length > 1 ? `one of the ${hexes.length} outlined hexes` : "the outlined hex"} on the map.`
            : "No tile can be laid."}
        </p>
        {atStation && <Cities turn={atStation} />}
        <Onward turn={turn} steps={steps} />
      </>
    );
  }
  const legal = lays.filter(({ of }) => of.hex === hex && current && nameOf(of) === nameOf(current));
  return (
    <>
      <h3 ref={focus} tabIndex={-1}>
        {game.place(hex)}: not laid yet
      </h3>
      {!current && <p class="hint">{drawn.isCurrent ? drawn.error?.message : "Finding the tiles that fit…"}</p>}
      <div class="tiles">
        {drawings.map((each) => (
          <button
            key={nameOf(each)}
            type="button"
            class="tile"
            aria-pressed={each === current}
            onClick={() => choose(hex, each)}
          >
            <span class="unseen">{nameOf(each)}: </span>
            <Picture svg={each.svg} />
            <small>{position.tilesLeft[each.tile]} left</small>
          </button>
        ))}
      </div>
      <p class="hint">{legal[0] && payments(legal[0])}</p>
      <div class="bar">
        <button type="button" onClick={() => choose()}>
          Put it back
        </button>
        {legal.map((lay) => (
          <MoveButton key={lay.label} turn={turn} legal={lay} class="primary">
            Lay{lay.of.supporter && ` with ${lay.of.supporter}`} · {lay.cost ? forints(lay.cost) : "free"}
          </MoveButton>
        ))}
      </div>
    </>
  );
}

function Picture({ svg }: { svg: string }) {
  const frame = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => frame.current?.replaceChildren(parseSvg(svg)), [svg]);
  return <span ref={frame} aria-hidden="true" />;
}
