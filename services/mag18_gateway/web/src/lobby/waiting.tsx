// All that waits for the player: turns, offers, votes, invitations, and what their tournaments have to tell.
import { type Timestamp, timestampMs } from "@bufbuild/protobuf/wkt";
import { type InboxItem, InboxKind, NoticeKind, type TournamentNotice, type WatchInboxResponse } from "mag18-client";
import { useState } from "preact/hooks";
import { Action } from "../kit/action";
import { api } from "../kit/api";
import { useLoad } from "../kit/load";
import { useTitle } from "../kit/page";
import { gamePath, tournamentPath } from "../kit/router";
import { useWatch } from "../kit/watch";
import { when } from "../kit/words";
import { termsOf } from "../table/terms";
import { GameName } from "./game-list";

const PAGE_SIZE = 8;
const WANTED = new Map([
  [InboxKind.TURN, "Your move"],
  [InboxKind.OFFER, "An offer for your train"],
  [InboxKind.VOTE, "Your vote is needed"],
  [InboxKind.INVITATION, "You are invited"],
]);
const TOLD = new Map([
  [NoticeKind.SEATING, "Your table"],
  [NoticeKind.DEADLINE, "Deadline"],
  [NoticeKind.ANNOUNCEMENT, "Announcement"],
  [NoticeKind.ATTENTION, "Needs you"],
]);

type Inbox = Pick<WatchInboxResponse, "items" | "notices">;

export function Waiting({ onNews }: { onNews: () => void }) {
  const [{ items, notices }, setInbox] = useState<Inbox>({ items: [], notices: [] });
  const [shown, setShown] = useState(PAGE_SIZE);

  function take(news: WatchInboxResponse) {
    setInbox((known) => updated(known, news));
    onNews();
  }

  const error = useWatch((options) => api.watchInbox({}, options), take, []);
  const ofKind = (...kinds: NoticeKind[]) =>
    notices
      .filter(({ kind }) => kinds.includes(kind))
      .sort((a, b) => ms(b.time) - ms(a.time))
      .map((notice) => <NoticeRow key={notice.noticeId} notice={notice} />);
  const asked = [
    ...ofKind(NoticeKind.CHECK_IN, NoticeKind.ATTENTION),
    ...items.toSorted(byUrgency).map((item) => <GameRow key={item.gameId} item={item} />),
  ];
  const rows = [...asked, ...ofKind(NoticeKind.SEATING, NoticeKind.DEADLINE, NoticeKind.ANNOUNCEMENT)];
  useTitle(asked.length ? `(${asked.length})` : undefined);
  if (!rows.length && !error) return null;
  return (
    <section class="card waiting" aria-label="Waiting for you">
      <h2>Waiting for you</h2>
      {error && <p class="warning">{error.message}</p>}
      <ul class="links">{rows.slice(0, shown)}</ul>
      {rows.length > shown && (
        <button type="button" class="quiet" onClick={() => setShown(shown + PAGE_SIZE)}>
          Show more, of {rows.length}
        </button>
      )}
    </section>
  );
}

function updated(known: Inbox, { first, items, notices, clearedGameIds, clearedNoticeIds }: WatchInboxResponse): Inbox {
  if (first) return { items, notices };
  const games = new Set([...clearedGameIds, ...items.map(({ gameId }) => gameId)]);
  const told = new Set([...clearedNoticeIds, ...notices.map(({ noticeId }) => noticeId)]);
  return {
    items: [...known.items.filter(({ gameId }) => !games.has(gameId)), ...items],
    notices: [...known.notices.filter(({ noticeId }) => !told.has(noticeId)), ...notices],
  };
}

const ms = (time: Timestamp | undefined) => (time ? timestampMs(time) : Number.MAX_SAFE_INTEGER);

/** Decisions before invitations, and among them the nearest deadline and then the longest wait. */
function byUrgency(a: InboxItem, b: InboxItem): number {
  const isInvitation = ({ kind }: InboxItem) => Number(kind === InboxKind.INVITATION);
  const due = ({ deadline, absentFrom }: InboxItem) => Math.min(ms(deadline), ms(absentFrom));
  return isInvitation(a) - isInvitation(b) || due(a) - due(b) || ms(a.updatedAt) - ms(b.updatedAt);
}

function GameRow({ item }: { item: InboxItem }) {
  const { gameId, kind, seat, roundName, deadline, absentFrom } = item;
  const { value } = useLoad(
    async (options) => item.game ?? (await api.getGame({ gameId, skipSuggestedRuns: true }, options)).view,
    [kind],
  );
  const game = item.game ?? value;
  const inviter = game?.seats[seat - 1]?.invitedBy;
  const details = [
    inviter && `Invited by ${inviter.handle}`,
    roundName,
    ...(kind === InboxKind.INVITATION && game?.settings ? termsOf(game.settings) : []),
    deadline && `your time runs out ${when(deadline)}`,
  ];
  return (
    <li>
      <a href={gamePath(gameId)}>
        {game ? <GameName game={game} /> : <strong>A game</strong>}
        <span class="hint">
          {details.filter(Boolean).join(" · ")}
          {absentFrom && <b class="warning"> You have been warned: answer by {when(absentFrom)}.</b>}
        </span>
        <span class="tag yellow">{WANTED.get(kind)}</span>
      </a>
    </li>
  );
}

function NoticeRow({ notice: { tournamentId, title, kind, text, deadline } }: { notice: TournamentNotice }) {
  return (
    <li>
      <a href={tournamentPath(tournamentId)}>
        <strong>
          <bdi>{title}</bdi>
        </strong>
        <span class="hint">
          <bdi>{text}</bdi> {deadline && `Until ${when(deadline)}.`}
        </span>
        {TOLD.has(kind) && <span class={kind === NoticeKind.ATTENTION ? "tag yellow" : "tag"}>{TOLD.get(kind)}</span>}
      </a>
      {kind === NoticeKind.CHECK_IN && (
        <Action class="primary" run={() => api.checkInEntrant({ tournamentId })}>
          Check in
        </Action>
      )}
    </li>
  );
}
