// Calls that are safe to repeat, repeated until they are answered.
import { create, type DescMethod, type DescMethodStreaming, type DescMethodUnary, equals } from "@bufbuild/protobuf";
import { Code, type Transport } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { ApiError, explain } from "./errors.js";
import type { SigningKey } from "./keys.js";
import { Patience } from "./patience.js";
import { ReceiptBook, type ReceiptStore } from "./receipts.js";
import { type AnyMessage, prepare, resumeAfter } from "./requests.js";
import { accountIn, type KeySource, Signer } from "./signer.js";

const RETRY_SECONDS = 60;
const FIRST_CONTACT_SECONDS = 2;
const FIRST_ATTEMPT_SECONDS = 15;
const MAX_ATTEMPT_SECONDS = 60;
const HEARTBEAT_SECONDS = 10;
const MISSED_HEARTBEATS = 3;
const MAX_SIGNINGS = 5;

/** Whoever logs in may still hold a revoked token, which would be refused. */
const AS_NOBODY = ["LogIn", "RecoverAccount"];

/** A token that can change, as an app's does. */
export interface TokenSource {
  /** The token for the next call, if there is one. */
  token(): string | undefined | Promise<string | undefined>;
  /** Called when the server has refused a token. If `token()` then gives another, the call is made again. */
  renew?(refused: string): unknown;
}

export interface ClientOptions {
  /** Whom to act as. */
  token?: string | TokenSource;
  /** Signs every command and standing order, so that an audit can prove who sent it. */
  key?: SigningKey | KeySource;
  /** For how long a call is repeated through an outage: 60 by default. */
  retrySeconds?: number;
  /** Whether to wait as long for a server that has never answered. Otherwise the address counts as wrong. */
  waitForServer?: boolean;
  /** How often a quiet stream shows that it lives, from 1 to 60: 10 by default. */
  heartbeatSeconds?: number;
  /** Gets every receipt that arrives. */
  receipts?: ReceiptStore;
  /** Called with true when the server goes out of reach, and with false when it answers again. */
  onOutage?: (isOut: boolean) => void;
  /** In place of the global one. */
  fetch?: typeof fetch;
}

export interface CallOptions {
  /** Stops the call, which throws the signal's reason. A watch simply ends. */
  signal?: AbortSignal;
  /** In place of the client's. A watch has no limit unless this gives one. */
  retrySeconds?: number;
}

export class Connection {
  readonly #server: string;
  readonly #options: ClientOptions;
  readonly #tokens: TokenSource;
  readonly #transport: Transport;
  readonly #receipts: ReceiptBook | undefined;
  readonly #signer: Signer | undefined;
  #hasAnswered: boolean;
  #isOut = false;

  constructor(server: string, options: ClientOptions) {
    const { token, fetch, receipts } = options;
    this.#server = server;
    this.#options = options;
    this.#tokens = token && typeof token === "object" ? token : { token: () => token };
    this.#transport = createConnectTransport({ baseUrl: server, useBinaryFormat: true, fetch });
    this.#receipts = receipts && new ReceiptBook(receipts);
    this.#signer = options.key && new Signer(options.key);
    this.#hasAnswered = options.waitForServer ?? false;
  }

  withToken(token: ClientOptions["token"]): Connection {
    return new Connection(this.#server, { ...this.#options, token, waitForServer: this.#hasAnswered });
  }

  /** The client's key, and the account that it signs for. */
  async identity(): Promise<{ key: SigningKey; accountId: string }> {
    if (!this.#signer) throw new TypeError("This client has no key. Give createClient one.");
    const accountId = accountIn((await this.#tokens.token()) ?? "");
    return { key: await this.#signer.keyOf(accountId), accountId };
  }

  async call(method: DescMethodUnary, fields: object, options: CallOptions): Promise<AnyMessage> {
    const request = prepare(method.input, fields);
    for (let signings = 1; ; signings++) {
      try {
        return await this.#attempts(method, request, options);
      } catch (error) {
        const mayPass = error instanceof ApiError && this.#signer?.shouldSignAgain(request, error);
        if (!mayPass || signings === MAX_SIGNINGS) throw error;
      }
    }
  }

  /** Every attempt carries the same signature. */
  async #attempts(method: DescMethodUnary, request: AnyMessage, options: CallOptions): Promise<AnyMessage> {
    const patience = new Patience();
    for (let seconds = FIRST_ATTEMPT_SECONDS; ; seconds = Math.min(2 * seconds, MAX_ATTEMPT_SECONDS)) {
      const token = await this.#token(method);
      if (token && seconds === FIRST_ATTEMPT_SECONDS) await this.#signer?.sign(method.input, request, token);
      let answer: AnyMessage;
      try {
        answer = (await this.#transport.unary(method, options.signal, 1000 * seconds, headers(token), request)).message;
      } catch (failure) {
        await this.#recover(failure, token, patience, options);
        continue;
      }
      await this.#received(method, request, answer);
      return answer;
    }
  }

  /**
   * Follows a stream until the server finishes it. After a break it resumes, or starts again if it cannot.
   * Patience is renewed for a watch, and when a cursor has moved on: a stream's first messages are no sign that it will
   * get further.
   */
  async *stream(method: DescMethodStreaming, fields: object, options: CallOptions): AsyncGenerator<AnyMessage, void> {
    const request = prepare(method.input, fields);
    const heartbeat = create(method.output);
    const isEndless = method.name.startsWith("Watch");
    for (let patience = new Patience(), hasBroken = false; ; hasBroken = true) {
      const token = await this.#token(method);
      const openedFrom = request.cursor;
      let wasOpen = false;
      try {
        for await (const answer of this.#open(method, request, token, options.signal)) {
          wasOpen = true;
          await this.#received(method, request, answer);
          if (equals(method.output, answer, heartbeat)) continue;
          resumeAfter(method.input, request, answer);
          yield answer;
        }
        return;
      } catch (failure) {
        if (wasOpen && (isEndless || !hasBroken || request.cursor !== openedFrom)) patience = new Patience();
        await this.#recover(failure, token, patience, options);
      }
    }
  }

  /** One connection. It can die in silence, as when a phone changes network, so it is dropped when heartbeats stop. */
  async *#open(method: DescMethodStreaming, request: AnyMessage, token?: string, signal?: AbortSignal) {
    signal?.throwIfAborted();
    const seconds = this.#options.heartbeatSeconds ?? HEARTBEAT_SECONDS;
    const connection = new AbortController();
    const drop = () => connection.abort();
    const dropIfSilent = () => setTimeout(drop, 1000 * seconds * MISSED_HEARTBEATS);
    let silence = dropIfSilent();
    signal?.addEventListener("abort", drop);
    try {
      const header = { ...headers(token), "mag18-heartbeat": String(seconds) };
      const answers = await this.#transport.stream(method, connection.signal, undefined, header, only(request));
      for await (const answer of answers.message) {
        clearTimeout(silence);
        yield answer;
        silence = dropIfSilent();
      }
    } finally {
      clearTimeout(silence);
      signal?.removeEventListener("abort", drop);
      drop();
    }
  }

  async #token(method: DescMethod): Promise<string | undefined> {
    const token = AS_NOBODY.includes(method.name) ? undefined : await this.#tokens.token();
    if (token && !/^[ -~]*$/.test(token.trim())) {
      throw new ApiError("A token is one line of plain ASCII.", Code.Unauthenticated, "BAD_TOKEN");
    }
    return token;
  }

  async #received(method: DescMethod, request: AnyMessage, answer: AnyMessage): Promise<void> {
    this.#hasAnswered = true;
    this.#noteOutage(false);
    this.#signer?.see(method.output, answer);
    await this.#receipts?.keep(method, request, answer);
  }

  /** Returns when it is time for the next attempt, or throws if there should be none. */
  async #recover(failure: unknown, token: string | undefined, patience: Patience, options: CallOptions): Promise<void> {
    options.signal?.throwIfAborted();
    const error = explain(failure, this.#server);
    this.#hasAnswered ||= error.code !== "UNREACHABLE";
    this.#noteOutage(error.status === Code.Unavailable);
    const retrySeconds = options.retrySeconds ?? this.#options.retrySeconds ?? RETRY_SECONDS;
    const limit = this.#hasAnswered ? retrySeconds : Math.min(retrySeconds, FIRST_CONTACT_SECONDS);
    if (error.code === "BAD_TOKEN" && token && patience.mayRenew) {
      try {
        await this.#tokens.renew?.(token);
      } catch (renewal) {
        if (renewal instanceof ApiError) return this.#recover(renewal, undefined, patience, options);
        throw renewal;
      }
      patience.mayRenew = false;
      const next = await this.#tokens.token();
      if (next && next !== token) return;
    }
    const mayPass = error.status === Code.Unavailable || error.retryAfterSeconds !== undefined;
    if (!mayPass || !(await patience.pause(error.retryAfterSeconds ?? 0, limit, options.signal))) throw error;
  }

  #noteOutage(isOut: boolean): void {
    if (isOut === this.#isOut) return;
    this.#isOut = isOut;
    queueMicrotask(() => this.#options.onOutage?.(isOut)); // So that a fault in it is not taken for the server's.
  }
}

function headers(token: string | undefined): Record<string, string> {
  return token ? { authorization: `Bearer ${token.trim()}` } : {};
}

async function* only<T>(value: T): AsyncGenerator<T> {
  yield value;
}
