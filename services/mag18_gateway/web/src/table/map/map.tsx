// The map as the server draws it, with what can be clicked laid over it.
import type { Position } from "mag18-client";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { api } from "../../kit/api";
import { useLoad } from "../../kit/load";
import type { Game } from "../game";
import { Drawing, Inlaid } from "./drawing";
import type { Target } from "./marks";
import { MAX_ZOOM, ZOOM_STEP, Zoom } from "./zoom";

export function GameMap({ game }: { game: Game }) {
  const {
    view: { gameId, version, position },
    map,
  } = game;
  const routes = (map.routes.value ?? game.feed.log.runAt(version)).map(({ train, hexes }) => ({ train, hexes }));
  // The server is asked only if the picture would change.
  const picture = JSON.stringify([
    position?.tiles,
    position?.stations,
    position?.phase,
    position?.minors.length,
    routes,
  ]);
  const board = useLoad(
    async (options) => new Drawing((await api.drawBoard({ gameId, atVersion: version, routes }, options)).svg),
    [picture],
  );
  const drawing = board.value;
  const sheet = useRef<SVGSVGElement>(null);
  const zoom = useRef<Zoom>(null);

  // A tile that has just been laid stays until the map has it too.
  const preview = useRef(map.preview.value);
  if (map.preview.value || board.isCurrent) preview.current = map.preview.value;

  useLayoutEffect(() => {
    map.drawing.value = drawing;
    if (drawing && sheet.current) zoom.current ??= new Zoom(sheet.current, drawing.extent);
  }, [drawing]);

  const targets = map.targets.value ?? [];
  const toTap = targets.filter(({ choose, isChosen }) => choose || isChosen);
  const offered = [...toTap.map(({ hex }) => hex), ...(map.routes.value?.flatMap(({ hexes }) => hexes) ?? [])];
  useLayoutEffect(() => {
    if (drawing)
      zoom.current?.approach(
        offered.map((hex) => drawing.centre(hex)),
        toTap.length > 0,
      );
  }, [String(offered), Boolean(drawing)]);

  return (
    <section class="map" aria-busy={!board.isCurrent}>
      <svg ref={sheet} tabindex={0} role="group" aria-label="Map">
        {drawing && (
          <>
            <g class="board">
              <Inlaid svg={drawing.svg} />
            </g>
            {!game.past.value && <Changes drawing={drawing} position={position} />}
            <g class="preview">
              {preview.current && (
                <g transform={drawing.place(preview.current.hex)}>
                  <Inlaid svg={preview.current.svg} role="img" />
                </g>
              )}
            </g>
            <g class="targets">
              {targets.map((target) => (
                <Outline
                  key={`${target.hex} ${target.city}`}
                  drawing={drawing}
                  target={target}
                  onFocus={() => zoom.current?.reveal(drawing.centre(target.hex))}
                />
              ))}
            </g>
          </>
        )}
      </svg>
      {board.error && (
        <p class="news">
          The map is not up to date. {board.error.message}{" "}
          <button type="button" class="quiet" onClick={board.reload}>
            Try again
          </button>
        </p>
      )}
      <div class="zoom">
        <button type="button" aria-label="Zoom in" onClick={() => zoom.current?.by(ZOOM_STEP)}>
          +
        </button>
        <button type="button" aria-label="Zoom out" onClick={() => zoom.current?.by(1 / ZOOM_STEP)}>
          −
        </button>
        <button type="button" aria-label="Fit the map" onClick={() => zoom.current?.by(1 / MAX_ZOOM)}>
          Fit
        </button>
      </div>
    </section>
  );
}

/** Bots move in no time, so what has been built since the page was opened glows for a moment as it appears. */
function Changes({ drawing, position }: { drawing: Drawing; position: Position | undefined }) {
  const built = [...(position?.tiles ?? []), ...(position?.stations ?? [])].map(
    (each) => [JSON.stringify(each), each.hex] as const,
  );
  const known = useMemo(() => new Set(built.map(([key]) => key)), []);
  return (
    <g class="changes">
      {built
        .filter(([key]) => !known.has(key))
        .map(([key, hex]) => (
          <polygon key={key} transform={drawing.place(hex)} points={drawing.outline(hex)} />
        ))}
    </g>
  );
}

function Outline({ drawing, target, onFocus }: { drawing: Drawing; target: Target; onFocus: () => void }) {
  const { hex, city, label, choose, isChosen = false } = target;
  const isOneOfTwo = city !== undefined && drawing.stops(hex) > 1;
  const shapes = ["glow", "rim"].map((name) =>
    isOneOfTwo ? <circle class={name} r={18} /> : <polygon class={name} points={drawing.outline(hex)} />,
  );
  if (!choose)
    return (
      <g transform={drawing.place(hex, city)} pointer-events="none">
        {shapes}
      </g>
    );

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    choose?.();
  }

  return (
    <g
      transform={drawing.place(hex, city)}
      role="button"
      tabindex={0}
      aria-label={label}
      aria-pressed={isChosen}
      onClick={choose}
      onKeyDown={onKeyDown}
      onFocus={(event) => event.currentTarget.matches(":focus-visible") && onFocus()}
    >
      {shapes}
    </g>
  );
}
