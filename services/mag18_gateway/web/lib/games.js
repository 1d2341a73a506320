// What the lobby and the table both need in order to change a game.
import { command } from "./api.js";
import { keepReceipt } from "./receipts.js";

export const timeZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Send a command to GameService, and keep its receipt. */
export async function gameCommand(method, request) {
  const { result } = await command(`GameService/${method}`, request);
  await keepReceipt({ receipt: result.receipt, seen: false, move: request.move });
  return result;
}
