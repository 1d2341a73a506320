// What the lobby and the table both need in order to change a game.
import { command } from "./api.js";
import { keepReceipt } from "./receipts.js";

export const timeZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** The commands that are kept beside their receipts, for an audit to compare with the log. */
const DECISIONS = {
  PlayMove: ({ move }) => ({ playMove: { move } }),
  AnswerProposal: ({ accept }) => ({ answerProposal: { accept } }),
  RequestUndo: ({ toVersion }) => ({ requestUndo: { toVersion } }),
};

/** Send a command to GameService, and keep its receipt. */
export async function gameCommand(method, request) {
  const { result } = await command(`GameService/${method}`, request);
  await keepReceipt({ receipt: result.receipt, seen: false, command: DECISIONS[method]?.(request) });
  return result;
}
