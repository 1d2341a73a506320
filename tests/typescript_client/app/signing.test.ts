import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { create, fromJsonString } from "@bufbuild/protobuf";
import {
  type Client,
  CommandSignatureSchema,
  checkAuditFile,
  createClient,
  download,
  ExportFormat,
  type KeptReceipt,
  KeptReceiptSchema,
  receiptLine,
  SigningKey,
  Step,
  TournamentExportFormat,
} from "mag18-client";
import { idOfLog } from "./node_modules/mag18-client/dist/audit/senders.js";
import { commandMessage, keyMessage } from "./node_modules/mag18-client/dist/signed-bytes.js";
import { GATEWAY, lost, meddling, newPlayer } from "./support.js";

const PAGE = readFileSync(process.env.FORMAT_PAGE ?? "", "utf8");

const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");
const keyOf = (byte: string) => SigningKey.fromText(`mag18-private-${byte.repeat(32)}`);
const draft = (minor: number) => ({ kind: { case: "draftMinor", value: { minor } } }) as const;

function vector(name: string): string {
  const row = PAGE.split("\n").find((line) => line.startsWith(`| ${name} | `));
  return row?.split("`").at(-2) ?? assert.fail(name);
}

async function signer(options = {}) {
  const key = SigningKey.generate();
  const kept: KeptReceipt[] = [];
  return { key, kept, ...(await newPlayer({ key, receipts: { keep: (each) => kept.push(each) }, ...options })) };
}

async function exported(client: Client, gameId: string) {
  return (await download(client.exportGame({ gameId, format: ExportFormat.EXPORT_FORMAT_AUDIT }))).text();
}

/** For the Python verifier to judge too. */
function save(name: string, file: string, { key, kept }: { key: SigningKey; kept: KeptReceipt[] }) {
  writeFileSync(`${name}.audit.json`, file);
  writeFileSync(`${name}.key`, key.toText());
  writeFileSync(`${name}.jsonl`, kept.map(receiptLine).join(""));
}

test("it signs as the vectors of the format's page do", () => {
  const [key, other] = [keyOf("01"), keyOf("02").publicKey];
  const seen = { seenVersion: 4, seenHash: new Uint8Array(32).fill(7) };
  const signed = (name: string, expectedVersion: number) =>
    create(CommandSignatureSchema, { command: Buffer.from(vector(name), "hex"), expectedVersion, ...seen });
  const ada = { logId: "example", accountId: "ada" };
  const move = commandMessage({ ...ada, requestId: "r1" }, signed("The move `draftMinor` 1: `command`", 4));
  const found = {
    "Public key": key.publicKey,
    "Its message": move,
    "Its signature": key.sign(move),
    "The order's signature": key.sign(commandMessage(ada, signed("The order `passThisRound`: `command`", 0))),
    "The endorsement's signature": key.sign(keyMessage("endorsement", "ada", other)),
    "The replacement's signature": key.sign(keyMessage("replacement", "ada", key.publicKey)),
  };
  for (const [name, bytes] of Object.entries(found)) assert.equal(hex(bytes), vector(name), name);
  assert(PAGE.includes(`has the id \`${idOfLog("game", "ada", "r1")}\``));
});

test("it checks the file and the book of the format's page", async () => {
  const [file = "", book = ""] = PAGE.split("```json\n")
    .slice(1)
    .map((block) => block.split("```")[0]);
  const options = { trustedKeys: [keyOf("00").publicText], receipts: [fromJsonString(KeptReceiptSchema, book)] };
  const { wholeFileSigned, receipts, logs } = await checkAuditFile(`\uFEFF${file}`, options);
  assert.deepEqual([wholeFileSigned, receipts, logs[0]?.version], [true, 1, 2]);
  await assert.rejects(checkAuditFile(file, { trustedKeys: [keyOf("01").publicText] }), { version: 1 });
  await assert.rejects(checkAuditFile(file.slice(0, -9)), TypeError);
});

test("a key shows no secret by accident, and a malformed one is refused without being echoed", () => {
  const key = SigningKey.generate();
  assert.equal(SigningKey.fromText(`\uFEFF${key.toText().toUpperCase()}\r\n`).publicText, key.publicText);
  assert.deepEqual(Object.keys(key), ["publicKey"]);
  assert.throws(
    () => SigningKey.fromText(key.toText().slice(0, -1)),
    /^TypeError: A private key is [^0-9]*18[^0-9]*64 /,
  );
});

test("where signatures are required, it plays with a lost answer, a second device, orders and a new key", async () => {
  const ada = await signer({ fetch: meddling("PlayMove", (response, count) => (count === 1 ? lost() : response)) });
  const bela = await signer();
  const clock = { kind: { case: "liveClock", value: { bank: { seconds: 3600n } } } } as const;
  const { gameId } = (await ada.client.createGame({ players: 2, settings: { requireSignatures: true, clock } })).result;
  await assert.rejects(createClient(GATEWAY, { token: bela.token }).joinGame({ gameId }), {
    code: "SIGNATURE_REQUIRED",
  });
  const { events } = (await bela.client.joinGame({ gameId, requestId: "known-too-early" })).result;
  assert.equal(events[0]?.kind.case, "seatTaken");
  assert.match(events[0].kind.value.drawValue, /^(?!known-too-early)./);
  let seen = (await ada.client.startGame({ gameId })).result;
  await ada.client.playMove({ gameId, expectedVersion: seen.version, move: draft(2), dryRun: true });
  seen = await ada.client.play(seen, draft(1));

  const phoneKey = SigningKey.generate();
  const phone = createClient(GATEWAY, { token: bela.token, key: phoneKey });
  await assert.rejects(phone.play(seen, draft(2)), { code: "KEY_NOT_ENDORSED" });
  await bela.client.endorse(phoneKey.publicText);
  seen = await phone.play(seen, draft(2));

  let { view } = await ada.client.getGame({ gameId, minVersion: seen.version });
  while (view.waitingFor[0] === 1 || view.position?.step !== Step.STOCK) {
    const client = view.waitingFor[0] === 1 ? ada.client : phone;
    const { version } = await client.play(view, view.legalMoves.at(-1) ?? {});
    ({ view } = await ada.client.getGame({ gameId, minVersion: version }));
  }
  const instructions = [{ kind: { case: "passThisRound", value: {} } }] as const;
  await bela.client.setStandingOrders({ gameId, instructions: [...instructions] }); // It has not seen the latest.
  await ada.client.getGame({ gameId, minVersion: view.version + 1 });

  const file = await exported(ada.client, gameId);
  const checked = await checkAuditFile(file, { receipts: ada.kept });
  assert.deepEqual(new Set(checked.logs[0]?.sent.map(({ proof }) => proof)), new Set(["proved", "order"]));
  assert.equal(checked.unsignedMoves, 0);
  save("game", file, ada);

  const found = createClient(GATEWAY, { token: ada.token, key: SigningKey.generate() });
  await found.replaceOwnKey();
  await found.resign({ gameId });
  assert.equal((await checkAuditFile(await exported(found, gameId))).logs[0]?.sent.at(-1)?.proof, "otherKey");
});

test("it signs in a tournament, and its claims give the values for the draw", async () => {
  const key = SigningKey.generate();
  const host = createClient(GATEWAY, { token: process.env.ORGANISER_TOKEN, key });
  const settings = { openRegistration: true, game: { requireSignatures: true } };
  const { tournamentId } = (await host.createTournament({ settings })).result;
  const [ada, bela, csilla] = [await signer(), await signer(), await signer()];
  const { codes } = await host.enterPlayers({ tournamentId, roster: Buffer.from("Name\nAda Lovas\nBéla Kis\n") });
  await ada.client.claimEntry({ tournamentId, code: codes[0]?.code });
  await bela.client.claimEntry({ tournamentId, code: codes[1]?.code });
  await csilla.client.registerEntrant({ tournamentId, player: { name: "Csilla", rating: 1500 } });
  await csilla.client.withdrawEntrant({ tournamentId, reason: "Ill" });
  await host.advanceTournament({ tournamentId });

  const format = TournamentExportFormat.AUDIT;
  const file = await (await download(host.exportTournament({ tournamentId, format }))).text();
  const sent = (await checkAuditFile(file, { receipts: csilla.kept })).logs[0]?.sent;
  assert.deepEqual(
    sent?.map(({ proof }) => proof),
    Array(7).fill("proved"),
  );
  save("tournament", file, csilla);
});
