// Choosing a dividend, beside the printed table of what each size does to the price.
import type { Transferred } from "mag18-client";
import type { ComponentChildren } from "preact";
import { forints, signed } from "../../kit/words";
import { HeldAction } from "../command";
import { nameOf } from "../game";
import type { Turn } from "./turn";

export function Dividend({ turn, beside }: { turn: Turn; beside?: ComponentChildren }) {
  const moves = turn.moves("payDividend").sort((a, b) => a.of.total - b.of.total);
  const total = turn.remembered<number | undefined>("dividend", undefined);
  const chosen = moves.find((legal) => legal.of.total === total.value) ?? moves.at(-1);
  if (!chosen) return null;
  const bands = turn.components.dividendMoves;
  const reached = bands.find(({ to = Infinity }) => chosen.of.total <= to);
  const share = ({ payee, amount }: Transferred) =>
    `${payee.startsWith("seat ") ? nameOf(turn.view, Number(payee.slice(5))) : "the bank, for the pool,"} ${forints(amount)}`;
  return (
    <>
      <input
        type="range"
        aria-label="Dividend"
        aria-valuetext={forints(chosen.of.total)}
        max={moves.length - 1}
        value={moves.indexOf(chosen)}
        onInput={(event) => {
          total.value = moves[event.currentTarget.valueAsNumber]?.of.total;
        }}
      />
      <h3>Spaces that the price moves</h3>
      <ol class="bands">
        {bands.map((band) => (
          <li aria-current={band === reached}>
            <small>{band.to === undefined ? "more" : band.to ? `to ${band.to}` : "none"}</small>
            <b>{signed(band.spaces)}</b>
          </li>
        ))}
      </ol>
      <p class="hint">{chosen.payments.map(share).join(" · ")}</p>
      <div class={beside ? "bar onward" : "bar"}>
        {beside}
        <HeldAction class="primary" run={() => turn.play(chosen.move)}>
          {chosen.label}
          {turn.passes.length > 0 && <small> and build no more</small>}
        </HeldAction>
      </div>
    </>
  );
}
