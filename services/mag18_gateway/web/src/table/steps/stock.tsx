// Buying and selling shares.
import { Table } from "../../kit/table";
import { forints } from "../../kit/words";
import { seatOf } from "../game";
import { Stake } from "../tabs/companies";
import { NamedToken } from "../tokens";
import { MoveButton, PassButton, type Turn } from "./turn";

/** The rows keep the standard order, so that a sale does not put another major's button under the pointer. */
export function Stock({ turn }: { turn: Turn }) {
  const { position, components } = turn;
  const seat = seatOf(turn.view, position.toAct);
  if (!seat) return null;
  const buys = [...turn.moves("buyShare"), ...turn.moves("buyDirectorCertificate")];
  const rows = components.majors.flatMap(({ id, earnsFrom }) => {
    const major = position.majors.find((each) => each.major === id);
    if (!major) return [];
    const buying = buys
      .filter((legal) => legal.of.major === id)
      .map((legal) => (
        <MoveButton key={legal.label} turn={turn} legal={legal} class="small primary">
          {legal.move?.kind.case === "buyDirectorCertificate" && "★ "}
          {legal.cost}
        </MoveButton>
      ));
    const selling = turn
      .moves("sellShares")
      .filter((legal) => legal.of.major === id)
      .map((legal) => (
        <MoveButton key={legal.label} turn={turn} legal={legal} class="small">
          −{legal.of.shares}
        </MoveButton>
      ));
    const name = (
      <span title={`Earns from ${earnsFrom}`}>
        <NamedToken major={id} />
      </span>
    );
    return [
      [
        name,
        major.price,
        major.cash,
        major.pool,
        <Stake seat={seat} major={major} />,
        buying,
        <div class="sales">{selling}</div>,
      ],
    ];
  });
  return (
    <>
      <p>
        You have <b>{forints(seat.cash)}</b> and {seat.certificates} of at most {position.certificateLimit}{" "}
        certificates.
      </p>
      <div class="trading">
        <Table headings={["Major", "Price", "Cash", "Pool shares", "You %", "Buy for", "Sell"]} rows={rows} />
      </div>
      <div class="bar">
        <PassButton turn={turn} />
      </div>
    </>
  );
}
