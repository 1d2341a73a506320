// Talk at the table, newest first.
import { command } from "../lib/api.js";
import { form, h } from "../lib/dom.js";
import { follow, hasFocus } from "../lib/follow.js";
import { isMe } from "../lib/session.js";

export function chatPanel(game, signal, onNews) {
  const openedAt = game.now;
  const messages = h("ol", { role: "log", "aria-label": "Messages" });
  const input = h("input", { name: "text", "aria-label": "Message", required: true, maxlength: 1000, autocomplete: "off" });
  const writing = form(".row", post, input, h("button", "Send"));
  const watching = h("p.hint", "Only those at the table can write here.");
  let afterVersion = 0;

  async function post({ text }) {
    await command("ChatService/PostChat", { gameId: game.id, text });
    input.value = "";
  }

  function onMessage({ message: { version, time, handle, text } }) {
    afterVersion = version;
    const when = new Date(time).toLocaleString([], { weekday: "short", hour: "2-digit", minute: "2-digit" });
    messages.prepend(h("li", h("b", h("bdi", handle)), h("time.hint", { datetime: time }, when), h("p", { dir: "auto" }, text)));
    if (Date.parse(time) > openedAt) onNews();
  }

  function update() {
    const { seats, host, referees } = game.head;
    watching.hidden = [host, ...referees, ...seats.flatMap((seat) => [seat.holder, seat.invited])].some(isMe);
    writing.hidden = !watching.hidden;
  }

  follow("ChatService/WatchChat", () => ({ gameId: game.id, afterVersion }), onMessage, signal, hasFocus);
  return { element: h("div.chat", writing, watching, messages), update };
}
