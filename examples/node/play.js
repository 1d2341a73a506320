// Plays a whole game against a bot, with no knowledge of the rules, and prints what happens.
//
//   npm install && npm run generate && MAG18_TOKEN=... node play.js
//
// Set GATEWAY to the server's web address, unless that is the local `make run`.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-node";
import { AccountService } from "./generated/mag18_api/v1/account_service_pb.js";
import { GameService } from "./generated/mag18_api/v1/game_service_pb.js";
import { RouteService } from "./generated/mag18_api/v1/route_service_pb.js";
import { GameStatus } from "./generated/mag18_api/v1/table_events_pb.js";
import { ViewService } from "./generated/mag18_api/v1/view_service_pb.js";

const MY_SEAT = 1;
const FAVOURITES = ["layTile", "buyShare", "draftMinor"];
const PASSING = [Code.Unavailable, Code.DeadlineExceeded, Code.Aborted];
const MAX_ATTEMPTS = 8;

const withToken = (next) => (request) => {
  request.header.set("authorization", `Bearer ${process.env.MAG18_TOKEN ?? ""}`);
  return next(request);
};

/** A repeat has the same request id, so a move that was stored before the break is not made twice. */
const withRetries = (next) => async (request) => {
  for (let attempt = 1; ; attempt++) {
    try {
      return await next(request);
    } catch (error) {
      if (request.stream) throw error;
      await waitOut(error, attempt);
    }
  }
};

/** Pauses if the connection broke or the server is away, and otherwise throws the error. */
async function waitOut(error, attempt) {
  if (attempt === MAX_ATTEMPTS || !PASSING.includes(ConnectError.from(error).code) || isStale(error)) throw error;
  await sleep(100 * 2 ** attempt);
}

/** A dropped connection is Aborted too, but has no details from a service. */
function isStale(error) {
  return error.code === Code.Aborted && error.details.length > 0;
}

const transport = createConnectTransport({
  baseUrl: process.env.GATEWAY ?? "http://localhost:8018",
  httpVersion: "1.1",
  interceptors: [withRetries, withToken],
});
const accounts = createClient(AccountService, transport);
const games = createClient(GameService, transport);
const routes = createClient(RouteService, transport);
const views = createClient(ViewService, transport);

/** Each version once and in order, through any break, with the view whenever we have caught up. */
async function* follow(gameId, signal) {
  for (let afterVersion = 0, attempt = 1; ; attempt++) {
    try {
      for await (const update of views.watchGame({ gameId, afterVersion, includeView: true }, { signal })) {
        [afterVersion, attempt] = [update.version, 1];
        yield update;
      }
    } catch (error) {
      await waitOut(error, attempt);
    }
  }
}

/** The next move of the most gainful run, or a favourite kind, or else the last, which is a pass if that is allowed. */
async function choose({ gameId, version, legalMoves }) {
  if (legalMoves.some(({ move }) => move.kind.case === "runBest")) {
    return (await routes.suggestRuns({ gameId, atVersion: version })).runs[0].moves[0];
  }
  const liked = legalMoves.filter(({ move }) => FAVOURITES.includes(move.kind.case));
  return (liked[Math.floor(Math.random() * liked.length)] ?? legalMoves.at(-1)).move;
}

async function play() {
  const { account } = await accounts.whoAmI({});
  const seats = [{ accountId: account.accountId }, { bot: "random" }];
  const { gameId } = (await games.createGame({ requestId: randomUUID(), players: 2, seats })).result;
  await games.startGame({ gameId, requestId: randomUUID() });

  const watch = new AbortController();
  let playedAt = 0;
  for await (const { entry, view } of follow(gameId, watch.signal)) {
    for (const line of entry?.lines ?? []) if (line.decision) console.log(`${line.roundName}: ${line.text}`);
    if (view?.status === GameStatus.FINISHED) {
      watch.abort();
      return view;
    }
    // A version can come twice, the second time with its suggested runs.
    if (view?.waitingFor.includes(MY_SEAT) && view.version > playedAt) {
      playedAt = view.version;
      const move = await choose(view);
      await games.playMove({ gameId, requestId: randomUUID(), expectedVersion: view.version, move }).catch((error) => {
        if (!isStale(error)) throw error; // Otherwise the watch is about to bring what has happened meanwhile.
      });
    }
  }
}

try {
  const { gameId, seats } = await play();
  console.log(`Game ${gameId} is over.`);
  for (const { name, worth } of seats) console.log(`${name}: ${worth} Ft`);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
