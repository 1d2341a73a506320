// What the prompt shows when no move is asked for: an offer or vote, a pause, or the past.
import { GameStatus, type GameView, type Proposal as OpenProposal, ProposalKind, UndoPolicy } from "mag18-client";
import { Action } from "../kit/action";
import { api } from "../kit/api";
import { useLoad } from "../kit/load";
import { gamePath, navigate } from "../kit/router";
import { session } from "../kit/session";
import { counted, forints, listed } from "../kit/words";
import { Command } from "./command";
import { type Game, nameOf } from "./game";

export function Proposal({ game, proposal }: { game: Game; proposal: OpenProposal }) {
  const { view } = game;
  const { kind, seat, waitingFor, toVersion, takesBack, replacement } = proposal;
  const newcomer = useLoad(
    async (options) =>
      replacement?.accountId && session.value
        ? (await api.getAccount({ key: { case: "accountId", value: replacement.accountId } }, options)).account.handle
        : undefined,
    [replacement?.accountId],
  );
  const lost = takesBack.map(({ seat, moves }) => `${counted(moves, "move")} of ${nameOf(view, seat)}`);
  const wished = wish(view, proposal, newcomer.isCurrent ? newcomer.value : undefined);
  const losses = lost.length > 0 ? ` That takes back ${listed(lost)}.` : "";
  // A vote can arrive just before a click that was meant for a move, and these cannot be taken back.
  const confirm =
    kind === ProposalKind.TRAIN || kind === ProposalKind.PAUSE
      ? undefined
      : { title: "Do you agree?", text: `${nameOf(view, seat)} ${wished}.${losses}`, yes: "Agree" };
  const answer = (accept: boolean) => () =>
    api.answerProposal({ gameId: game.id, expectedVersion: view.version, accept });
  return (
    <>
      <h2>{kind === ProposalKind.TRAIN ? "An offer" : "A vote"}</h2>
      <p>
        <b>
          <bdi>{nameOf(view, seat)}</bdi>
        </b>{" "}
        {wished}.{losses}
      </p>
      <p class="hint">Waiting for {listed(waitingFor.map((each) => nameOf(view, each)))}.</p>
      <div class="row">
        {game.mySeats.some((mine) => mine.seat === seat) && (
          <Command game={game} send={api.withdrawProposal}>
            Withdraw
          </Command>
        )}
        {Boolean(toVersion) && (
          <Action class="quiet" run={() => game.visit(toVersion)}>
            See that position
          </Action>
        )}
      </div>
      {game.waitsForMe && (
        <div class="bar">
          <Command game={game} send={answer(false)}>
            Decline
          </Command>
          <Command game={game} send={answer(true)} class="primary" confirm={confirm}>
            Accept <small>{gist(proposal)}</small>
          </Command>
        </div>
      )}
    </>
  );
}

/** On a phone the buttons stay in view when the proposal itself has scrolled away. */
function gist({ kind, move }: OpenProposal): string {
  if (move?.kind.case === "buyTrainFromMinor") {
    const { price, train, seller } = move.kind.value;
    return `${forints(price)} for minor ${seller}'s ${train}-train`;
  }
  if (kind === ProposalKind.FORFEIT) return "the forfeit";
  if (kind === ProposalKind.REPLACE) return "the replacement";
  if (kind === ProposalKind.UNDO) return "the undo";
  return kind === ProposalKind.END ? "the end of the game" : "the pause";
}

function wish(
  view: GameView,
  { kind, move, toVersion, absentSeat = 0, replacement }: OpenProposal,
  newcomer = "another player",
): string {
  if (move?.kind.case === "buyTrainFromMinor") {
    const { price, train, seller } = move.kind.value;
    return `offers ${forints(price)} for the ${train}-train of minor ${seller}, to go to ${view.position?.company}`;
  }
  if (kind === ProposalKind.FORFEIT) return `proposes to put ${nameOf(view, absentSeat)} out of the game`;
  if (kind === ProposalKind.REPLACE) {
    return `proposes to give the seat of ${nameOf(view, absentSeat)} to ${replacement?.bot ? `the ${replacement.bot} bot` : newcomer}`;
  }
  if (kind === ProposalKind.UNDO) return `asks to take the game back to version ${toVersion}`;
  return kind === ProposalKind.END ? "proposes to end the game and score it as it stands" : "proposes a pause";
}

export function Pause({ game, byReferee }: { game: Game; byReferee: boolean }) {
  return (
    <>
      <h2>{byReferee ? "Paused by a referee" : "Paused"}</h2>
      <p class="hint">Play and the clocks have stopped.</p>
      {!byReferee && game.myActiveSeats.length > 0 && (
        <div class="bar">
          <Command game={game} send={api.resumeGame} class="primary">
            Resume
          </Command>
        </div>
      )}
    </>
  );
}

export function Past({ game }: { game: Game }) {
  const { head, view } = game;
  const { version, position } = view;
  const isUndone = game.past.value?.isUndone;
  const mayUndo =
    game.myActiveSeats.length > 0 && head.status === GameStatus.PLAYING && head.settings?.undo !== UndoPolicy.OFF;
  const undo = () => api.requestUndo({ gameId: game.id, expectedVersion: head.version, toVersion: version });
  return (
    <>
      <h2>Looking back at version {version}</h2>
      {isUndone && <p class="news">This position was undone. The game went on from an earlier one.</p>}
      {position && (
        <p class="hint">
          {position.roundName}
          {position.toAct > 0 && `, with ${nameOf(view, position.toAct)} to act`}.
        </p>
      )}
      {position && (
        <div class="row">
          {mayUndo && !isUndone && (
            <Command
              game={game}
              send={undo}
              confirm={{ title: `Take back every move since version ${version}?`, yes: "Take them back" }}
            >
              Undo to here
            </Command>
          )}
          <ForkButton game={game} />
        </div>
      )}
      <div class="bar">
        <Action class="primary" run={() => game.visit()}>
          Back to the present
        </Action>
      </div>
    </>
  );
}

/** The copy is private, since it is for trying things out. Its seats are all the player's, or else theirs to fill. */
export function ForkButton({ game }: { game: Game }) {
  const fork = (seats: object[]) => async () => {
    const { version: atVersion } = game.view;
    const { result } = await api.forkGame({
      gameId: game.id,
      atVersion,
      settings: { private: true },
      seats,
      hotseat: true,
    });
    navigate(gamePath(result.gameId));
  };
  return session.value ? (
    <>
      <Action run={fork([])}>Play a copy from here</Action>
      <Action run={fork(game.view.seats.map(() => ({})))}>Copy it for friends or bots</Action>
    </>
  ) : null;
}
