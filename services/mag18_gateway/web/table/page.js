// A game's table: puts the parts together, and redraws them when the game changes.
import { fill, h } from "../lib/dom.js";
import { every, latestOnly } from "../lib/timing.js";
import { chartsPanel } from "./charts.js";
import { chatPanel } from "./chat.js";
import { companies } from "./companies.js";
import { Game } from "./game.js";
import { historyBar } from "./history.js";
import { logPanel } from "./log.js";
import { GameMap } from "./map.js";
import { market } from "./market.js";
import { more } from "./more.js";
import { players, showClocks } from "./players.js";
import { promptPanel } from "./prompt.js";
import { roundBar } from "./round.js";
import { tabs } from "./tabs.js";

export async function tablePage(signal, gameId) {
  const game = await Game.load(gameId);
  const map = new GameMap(game);
  const [log, prompt, history] = [await logPanel(game), promptPanel(game, map), historyBar(game)];
  const seats = h("ol.players", { "aria-label": "Players" });
  const prices = h("ol.market", { "aria-label": "Stock market", tabindex: 0 });
  const side = tabs({
    Log: log,
    Companies: redrawn(() => companies(game)),
    Charts: chartsPanel(game),
    Chat: chatPanel(game, signal, () => side.flag("Chat")),
    More: redrawn(() => more(game)),
  });
  const element = h("div.table", seats, map.element, prompt.element, prices, history.element, side.element);

  const render = latestOnly(async () => {
    const { view } = game;
    await map.show(view, log.runAt(view.version));
    if (signal.aborted) return;
    document.title = `${game.waitsForMe ? "▶ Your turn · " : ""}${game.head.position?.roundName ?? "New table"} · 18Mag`;
    fill(document.querySelector("#context"), roundBar(view));
    fill(seats, players(view));
    seats.scrollLeft = seats.querySelector("[aria-current=true]")?.offsetLeft - seats.clientWidth / 3;
    showClocks(seats, game);
    fill(prices, market(view, game.components));
    prompt.update(view);
    history.update();
    side.update();
    element.dataset.version = view.version;
  });
  await render();
  Object.assign(game, { onChange: render, onEntry: log.add });
  game.watch(game.head.version, signal);
  every(500, signal, () => showClocks(seats, game));
  return element;
}

function redrawn(content) {
  const element = h("div.stack");
  return { element, update: () => fill(element, content()) };
}
