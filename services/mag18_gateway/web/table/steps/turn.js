// One version's legal moves. A step takes the kinds that it has a way to show, and the rest become plain buttons.
import { button, h } from "../../lib/dom.js";
import { forints, word } from "../../lib/words.js";

export class Turn {
  #left;
  /** Whether the game has moved on, so that a late answer must leave the map alone. */
  isOver = false;

  constructor(game, view, map, previous) {
    Object.assign(this, { game, view, map, components: game.components });
    this.#left = view.legalMoves;
    const step = ({ position }) => `${position?.roundName} ${position?.company} ${position?.step}`;
    /** What a step wants to remember from one version to the next. */
    this.memory = previous && step(previous.view) === step(view) ? previous.memory : {};
  }

  /** The legal moves of a kind such as "layTile", each with its move's own fields beside `label` and `cost`. */
  take(kind) {
    const taken = this.#left.filter(({ move }) => move[kind]);
    this.#left = this.#left.filter(({ move }) => !move[kind]);
    return taken.map((legal) => ({ ...legal.move[kind], ...legal }));
  }

  rest() {
    return this.#left.toSorted((a, b) => Boolean(a.move.pass) - Boolean(b.move.pass)).map((legal) => this.button(legal));
  }

  play(...moves) {
    return this.game.play(this.view, ...moves);
  }

  /** A button that plays a legal move. It is named by the move's label, whatever it shows. */
  button(legal, content = priced(legal.label, legal), classes = "", attributes = {}) {
    const naming = { "aria-label": priced(legal.label, legal), title: payments(legal) || null };
    return button(content, () => this.play(legal.move), classes, { ...naming, ...attributes });
  }

  /** A place on the map, by its name if it has one. */
  place(hex) {
    const { name } = this.components.hexes.find(({ id }) => id === hex);
    return name ? `${name} (${hex})` : hex;
  }

  end() {
    this.isOver = true;
    this.map.offer([]);
    this.map.preview(null);
  }
}

export const priced = (text, { cost }) => (cost ? `${text} · ${forints(cost)}` : text);

/** Who is paid what, in words. */
export function payments(legal) {
  const said = ({ payer, payee, amount, purpose }) =>
    `${forints(amount)} ${payer === "bank" ? "from the bank " : ""}to ${payee === "bank" ? "the bank" : payee} (${word(purpose, "PURPOSE")})`;
  return legal.payments.map(said).join(", ");
}

export const group = (title, items, classes = ".choices") => items.length > 0 && [h("h3", title), h(`div${classes}`, items)];
