// The legal moves of one step, and the buttons that play them.
import { type Signal, signal } from "@preact/signals";
import { type GameView, type LegalMove, type Move, type Position, Purpose, type StepAhead } from "mag18-client";
import type { ComponentChildren } from "preact";
import type { ActionProps } from "../../kit/action";
import { forints, word } from "../../kit/words";
import { HeldAction } from "../command";
import type { Game, MoveInit } from "../game";
import { ofMinor } from "../tokens";

type Kind = NonNullable<Move["kind"]["case"]>;

/** A legal move of one kind, with that kind's own fields under `of`. */
export type Legal<K extends Kind> = LegalMove & { of: Extract<Move["kind"], { case: K }>["value"] };

export const PASS: MoveInit = { kind: { case: "pass", value: {} } };

export class Turn {
  /** With `ahead` it is a later step of the same company's turn, whose moves are played after the passes that lead there. */
  constructor(
    readonly game: Game,
    readonly view: GameView,
    readonly position: Position,
    private readonly memory: Map<string, Signal>,
    readonly ahead?: StepAhead,
  ) {}

  get components() {
    return this.game.components;
  }

  get minor() {
    return this.position.minors.find(({ minor }) => ofMinor(minor) === this.position.company);
  }

  get passes(): MoveInit[] {
    return Array.from({ length: this.ahead?.passes ?? 0 }, () => PASS);
  }

  at(ahead: StepAhead): Turn {
    return new Turn(this.game, this.view, this.position, this.memory, ahead);
  }

  moves<K extends Kind>(kind: K): Legal<K>[] {
    const all = this.ahead?.passes ? this.ahead.legalMoves : this.view.legalMoves;
    return all.flatMap((legal) =>
      legal.move?.kind.case === kind ? ({ ...legal, of: legal.move.kind.value } as Legal<K>) : [],
    );
  }

  async play(...moves: (MoveInit | undefined)[]): Promise<void> {
    const [first, ...more] = [...this.passes, ...moves].filter((move) => move !== undefined);
    if (first) await this.game.play(this.view, first, ...more);
  }

  /** A choice that lasts until the company's or player's turn is over, whatever the prompt shows meanwhile. */
  remembered<T>(name: string, initial: T): Signal<T> {
    if (!this.memory.has(name)) this.memory.set(name, signal(initial));
    return this.memory.get(name) as Signal<T>;
  }
}

interface MoveButtonProps extends Partial<Omit<ActionProps, "run">> {
  turn: Turn;
  legal: LegalMove;
}

/** Its name begins with the move's label and cost, whatever it shows. */
export function MoveButton({ turn, legal, children, ...props }: MoveButtonProps) {
  const name = legal.cost ? `${legal.label} · ${forints(legal.cost)}` : legal.label;
  return (
    <HeldAction run={() => turn.play(legal.move)} title={payments(legal) || undefined} {...props}>
      {children && <span class="unseen">{name}: </span>}
      {children ?? name}
    </HeldAction>
  );
}

export function PassButton({ turn }: { turn: Turn }) {
  const [pass] = turn.moves("pass");
  return pass ? <MoveButton turn={turn} legal={pass} /> : null;
}

/** Who is paid what, in words. */
export function payments({ payments }: LegalMove): string {
  const said = payments.map(({ payer, payee, amount, purpose }) => {
    const from = payer === "bank" ? "from the bank " : "";
    return `${forints(amount)} ${from}to ${payee === "bank" ? "the bank" : payee} (${word(Purpose, purpose)})`;
  });
  return said.join(", ");
}

export function Group({ title, children }: { title: ComponentChildren; children: ComponentChildren[] }) {
  return children.length ? (
    <>
      <h3>{title}</h3>
      <div class="choices">{children}</div>
    </>
  ) : null;
}
