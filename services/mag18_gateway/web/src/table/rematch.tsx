// Playing again with the same people. All who ask meet at one table.
import { ApiError } from "mag18-client";
import { api } from "../kit/api";
import { gamePath, navigate } from "../kit/router";
import { HeldAction } from "./command";
import type { Game } from "./game";

export function RematchButton({ game }: { game: Game }) {
  return (
    <HeldAction class="primary" run={async () => navigate(gamePath(await rematch(game.id)))}>
      Rematch
    </HeldAction>
  );
}

async function rematch(finishedId: string, mayTryAgain = true): Promise<string> {
  const { gameId, isInvited, timeZone, createGame } = await api.planRematch({ gameId: finishedId });
  if (!createGame) {
    if (isInvited) await api.joinGame({ gameId, timeZone });
    return gameId;
  }
  try {
    return (await api.createGame(createGame)).result.gameId;
  } catch (error) {
    const wasSecond = error instanceof ApiError && error.code === "LOG_EXISTS";
    if (wasSecond && mayTryAgain) return rematch(finishedId, false);
    throw error;
  }
}
