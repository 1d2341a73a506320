// Signing what a client sends, over the latest entry that it has seen of each log.
import { create, type DescMessage, toBinary } from "@bufbuild/protobuf";
import { hexToBytes } from "@noble/hashes/utils.js";
import { COMMANDS, commandOf } from "./commands.js";
import { type ApiError, hasCode } from "./errors.js";
import {
  type CommandSignature,
  CommandSignatureSchema,
  type SetStandingOrdersRequest,
  SetStandingOrdersRequestSchema,
  StandingOrderSchema,
} from "./generated/messages.js";
import type { SigningKey } from "./keys.js";
import { receiptsIn } from "./receipts.js";
import { type AnyMessage, newRequestId } from "./requests.js";
import { commandMessage, type Sending } from "./signed-bytes.js";

const REMEMBERED_LOGS = 10_000;

interface Seen {
  seenVersion: number;
  seenHash: Uint8Array;
}

/** Only the admin's token that an operator configures has another shape. */
export function accountIn(token: string): string {
  return /^mag18_([a-z0-9]{1,32})_[a-z0-9]{1,32}_[0-9a-f]{40}$/.exec(token.trim())?.[1] ?? "admin";
}

/** Gives an account's key, for a client whose token changes from one account to another. */
export type KeySource = (accountId: string) => SigningKey | Promise<SigningKey>;

export class Signer {
  readonly keyOf: KeySource;
  readonly #seen = new Map<string, Seen>();

  constructor(key: SigningKey | KeySource) {
    this.keyOf = typeof key === "function" ? key : () => key;
  }

  /** Any other request stays as it is. So does a dry run, since the host could store it. */
  async sign(schema: DescMessage, request: AnyMessage, token: string): Promise<void> {
    const sending = { logId: logOf(request), accountId: accountIn(token) };
    if (schema === SetStandingOrdersRequestSchema) {
      const { instructions, seat } = request as unknown as SetStandingOrdersRequest;
      const key = await this.keyOf(sending.accountId);
      request.signatures = instructions.map((instruction) =>
        this.#signature(
          key,
          sending,
          toBinary(StandingOrderSchema, create(StandingOrderSchema, { instruction, seat })),
        ),
      );
      return;
    }
    const asked = schema.field.signature && !request.dryRun && commandOf(schema, request);
    if (!asked) return;
    const command = toBinary<DescMessage>(COMMANDS[asked.kind], asked.command);
    const requestId = request.requestId as string;
    const key = await this.keyOf(sending.accountId);
    request.signature = this.#signature(key, { ...sending, requestId }, command, request.expectedVersion as number);
  }

  see(schema: DescMessage, answer: AnyMessage): void {
    for (const { logId, version, hash, signature } of receiptsIn(schema, answer)) {
      if (signature.length && version >= (this.#seen.get(logId)?.seenVersion ?? 0)) this.#note(logId, version, hash);
    }
  }

  /** Learns from a refusal. A move that was decided on a history that is gone is not sent again. */
  shouldSignAgain(request: AnyMessage, error: ApiError): boolean {
    if (hasCode(error, "STALE_VERSION") && error.facts.latest_hash) {
      this.#note(logOf(request), Number(error.facts.latest_version), hexToBytes(error.facts.latest_hash));
      return request.$typeName === SetStandingOrdersRequestSchema.typeName;
    }
    if (hasCode(error, "COMMITMENT_NOT_SEEN")) {
      this.#note(logOf(request), Number(error.facts.latest_version), hexToBytes(error.facts.latest_hash));
      request.requestId = newRequestId(); // The host knew the old one before it showed its commitment.
      return true;
    }
    if (!hasCode(error, "SIGNED_OVER_OTHER_HISTORY")) return false;
    this.#seen.delete(logOf(request));
    return Number(error.facts.seen_version) !== request.expectedVersion;
  }

  #note(logId: string, seenVersion: number, seenHash: Uint8Array): void {
    if (this.#seen.size === REMEMBERED_LOGS) this.#seen.clear();
    this.#seen.set(logId, { seenVersion, seenHash });
  }

  #signature(key: SigningKey, sending: Sending, command: Uint8Array, expectedVersion = 0): CommandSignature {
    const seen = this.#seen.get(sending.logId);
    const signed = create(CommandSignatureSchema, { key: key.publicKey, command, expectedVersion, ...seen });
    signed.signature = key.sign(commandMessage(sending, signed));
    return signed;
  }
}

function logOf(request: AnyMessage): string {
  return (request.gameId || request.tournamentId || "") as string;
}
