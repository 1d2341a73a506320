// A function for each RPC, typed by its descriptor.
import type {
  DescMessage,
  DescMethod,
  DescMethodStreaming,
  DescMethodUnary,
  MessageInitShape,
  MessageShape,
} from "@bufbuild/protobuf";
import type { CallOptions, Connection } from "./connection.js";
import { type Methods, methods } from "./generated/methods.js";
import type { AnyMessage } from "./requests.js";

type Rpc<I extends DescMessage, Result> = (request?: MessageInitShape<I>, options?: CallOptions) => Result;

/** Protobuf lets any message be missing, but these are in every answer that has a field for them. */
type Answer<M> = M & { [Name in keyof M & ("result" | "view" | "account")]-?: NonNullable<M[Name]> };

type ListNames<M> = { [Name in keyof M]-?: M[Name] extends object[] ? Name : never }[keyof M];
type Item<M> = M[ListNames<M>] extends (infer Each)[] ? Each : never;

interface Paged<I extends DescMessage, Page> {
  /** Every page, each fetched when the loop reaches it. */
  pages: Rpc<I, AsyncGenerator<Page, void>>;
  /** What is listed on every page. */
  items: Rpc<I, AsyncGenerator<Item<Page>, void>>;
}

type RpcOf<Method> = Method extends { input: infer I extends DescMessage; output: infer O extends DescMessage }
  ? Method extends { methodKind: "server_streaming" }
    ? Rpc<I, AsyncGenerator<MessageShape<O>, void>>
    : Rpc<I, Promise<Answer<MessageShape<O>>>> &
        (MessageShape<O> extends { nextPageToken: string } ? Paged<I, MessageShape<O>> : unknown)
  : never;

type OverHttp = { methodKind: "unary" | "server_streaming" };

export type Rpcs = { [Name in keyof Methods as Methods[Name] extends OverHttp ? Name : never]: RpcOf<Methods[Name]> };

export function rpcs(connection: Connection): Rpcs {
  const all: Record<string, unknown> = {};
  for (const method of Object.values<DescMethod>(methods)) {
    if (method.methodKind === "unary") all[method.localName] = unary(connection, method as DescMethodUnary);
    if (method.methodKind === "server_streaming") {
      all[method.localName] = (method.name.startsWith("Watch") ? watch : stream)(
        connection,
        method as DescMethodStreaming,
      );
    }
  }
  return all as Rpcs;
}

function unary(connection: Connection, method: DescMethodUnary) {
  const call = (request: object = {}, options: CallOptions = {}) => connection.call(method, request, options);
  if (!method.output.field.nextPageToken) return call;

  async function* pages(request: object = {}, options?: CallOptions) {
    let page = await call(request, options);
    yield page;
    while (page.nextPageToken) {
      page = await call({ ...request, pageToken: page.nextPageToken }, options);
      yield page;
    }
  }

  async function* items(request?: object, options?: CallOptions) {
    const lists = method.output.fields.filter((field) => field.fieldKind === "list" && field.listKind === "message");
    for await (const page of pages(request, options)) yield* lists.flatMap(({ localName }) => page[localName]);
  }

  return Object.assign(call, { pages, items });
}

function stream(connection: Connection, method: DescMethodStreaming) {
  return (request: object = {}, options: CallOptions = {}) => connection.stream(method, request, options);
}

/** A watch has no end of its own, so stopping it is no failure, and no outage is too long for it. */
function watch(connection: Connection, method: DescMethodStreaming) {
  return async function* (request: object = {}, options: CallOptions = {}): AsyncGenerator<AnyMessage, void> {
    const { signal, retrySeconds = Infinity } = options;
    try {
      yield* connection.stream(method, request, { signal, retrySeconds });
    } catch (error) {
      if (!signal?.aborted) throw error;
    }
  };
}
