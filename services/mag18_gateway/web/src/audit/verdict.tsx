// What is proved, what is false, and what this page cannot check.
import { AuditFailure, type CheckedFile, type SentEntry } from "mag18-client";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { gamePath, tournamentPath } from "../kit/router";
import { isMe } from "../kit/session";
import { Table } from "../kit/table";
import { counted, listed } from "../kit/words";
import type { Sound } from "./check";

const MAX_NAMED = 5;

interface VerdictProps {
  name: string;
  found: Sound | AuditFailure;
  children: ComponentChildren;
}

export function Verdict({ name, found, children }: VerdictProps) {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus(), []);
  const isFalse = found instanceof AuditFailure;
  const doubts = isFalse ? [] : doubtsOf(found);
  const [mood, title] = isFalse
    ? ["false", "Something in this file is false"]
    : doubts.length
      ? ["doubtful", "Its signatures hold, but look closer"]
      : ["sound", "Its signatures hold"];
  return (
    <section class={`card stack verdict ${mood}`}>
      <h2 ref={heading} tabIndex={-1}>
        {title}
      </h2>
      <p class="hint">
        <bdi>{name}</bdi> {!isFalse && <Subject {...found.checked} />}
      </p>
      {isFalse ? (
        <>
          <p class="warning">{found.message}</p>
          <p>Rely on nothing in it. If it came straight from the host, keep it as your evidence.</p>
        </>
      ) : (
        <>
          <Sentences heading="Look closer" of={doubts} />
          <Sentences heading="Proved" of={proofsOf(found)} />
          <Senders {...found} />
          <Sentences heading="This page cannot check" of={limitsOf(found)} />
          <p>The command line checks the rules, and does not depend on the host:</p>
          <code>
            mag18 audit verify {/^\w[\w.-]*$/.test(name) ? name : "FILE"}
            {(found.checked.trusted || found.isThisSites) && found.signers.map((key) => ` --key ${key}`)}
          </code>
        </>
      )}
      <div class="row">{children}</div>
    </section>
  );
}

function Subject({ logs: [subject, ...games], exportedAt }: CheckedFile) {
  const { kind, logId = "", version } = subject ?? {};
  return (
    <>
      holds the <a href={(kind === "game" ? gamePath : tournamentPath)(logId)}>{`${kind} ${logId}`}</a> up to version{" "}
      {version}
      {games.length > 0 && `, and ${counted(games.length, "game")}`}. The host dated it{" "}
      {exportedAt.toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}.
    </>
  );
}

function Sentences({ heading, of }: { heading: string; of: (string | false)[] }) {
  if (!of.length) return null;
  return (
    <>
      <h3>{heading}</h3>
      <ul>{of.map((sentence) => sentence && <li>{sentence}</li>)}</ul>
    </>
  );
}

const sentIn = ({ logs }: CheckedFile) => logs.flatMap(({ sent }) => sent);
const isSigned = ({ proof }: SentEntry) => proof === "proved" || proof === "order";

function doubtsOf({ checked, isThisSites, laterReceipts, ownKey }: Sound): string[] {
  const notOwn = checked.logs.flatMap(({ logId, sent }, index) =>
    sent
      .filter((each) => isMe(each) && each.key !== ownKey)
      .map(({ version }) => (index ? `${version} of ${logId}` : `${version}`)),
  );
  const versions = listed([...notOwn.slice(0, MAX_NAMED), ...(notOwn.length > MAX_NAMED ? ["later ones"] : [])]);
  return [
    !checked.trusted &&
      !isThisSites &&
      "It is not signed with this site’s key, so anyone could have made it. If it is from another site, give that host’s key below.",
    laterReceipts > 0 &&
      `This browser has ${counted(laterReceipts, "receipt")} for entries that the file lacks. Either the file is older than those, or the host took entries out. Download it again to see which.`,
    notOwn.length > 0 &&
      `This browser did not sign ${counted(notOwn.length, "command")} in your name, at version ${versions}. That is right for an import, a copy or a next season, and for what you sent from another device, through an app or before this browser had its key. Anything else was made up.`,
    !checked.wholeFileSigned &&
      "It is from version 1.0.0, which did not sign the names, nor that a tournament’s games are all there.",
  ].filter((doubt) => doubt !== false);
}

function proofsOf({ checked, isThisSites, ownKey }: Sound) {
  const signer = checked.trusted
    ? "the key that you gave"
    : isThisSites
      ? "the key that this site publishes"
      : "a key that the file itself names";
  const own = sentIn(checked).filter((sent) => isMe(sent) && sent.key === ownKey).length;
  return [
    `Every entry is signed with ${signer}. None was changed, added, removed or moved since.`,
    checked.wholeFileSigned && "The players’ names and the list of games are as the host signed them.",
    checked.receipts > 0 &&
      `It is the history that this browser saw: it agrees with ${counted(checked.receipts, "receipt")} kept here.`,
    own > 0 &&
      `This browser signed ${counted(own, "command")} of yours, which the host could not have made up or altered.`,
  ];
}

function limitsOf({ checked }: Sound) {
  return [
    "That the moves were legal, the draws fair and the scores right. It knows no rules.",
    "Itself. The host serves this page, and a dishonest one could make it say anything.",
    !checked.receipts && "That it is the history that you saw, since this browser has no receipt for it.",
    "The times, who is behind each account, and that no move was turned away. Those are the host’s word.",
  ];
}

function Senders({ checked, ownKey }: Sound) {
  const counts = new Map<string, { signed: number; others: number }>();
  for (const sent of sentIn(checked)) {
    const count = counts.get(sent.accountId) ?? { signed: 0, others: 0 };
    count[isSigned(sent) || (isMe(sent) && sent.key === ownKey) ? "signed" : "others"]++;
    counts.set(sent.accountId, count);
  }
  if (!counts.size) return null;
  const rows = [...counts].map(([accountId, { signed, others }]) => [
    <bdi>{checked.handles[accountId] || accountId}</bdi>,
    signed,
    others,
  ]);
  return <Table headings={["Commands sent by", "Signed with their own key", "On the host’s word"]} rows={rows} />;
}
