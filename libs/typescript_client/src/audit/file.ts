// The checks of an audit file that need no knowledge of the rules, as docs/audit-format.md gives them.
import { fromBinary, fromJsonString } from "@bufbuild/protobuf";
import { timestampDate } from "@bufbuild/protobuf/wkt";
import {
  type AuditedLog,
  type AuditFile,
  AuditFileSchema,
  GameRecordSchema,
  type KeptReceipt,
  type Receipt,
  TournamentRecordSchema,
} from "../generated/messages.js";
import { publicKeyIn } from "../keys.js";
import { entryMessage, fileMessage } from "../signed-bytes.js";
import { AuditFailure, areEqual, checkEnd, HostKeys, type Link, linkAfter, readOr } from "./chain.js";
import { Senders, type SentEntry } from "./senders.js";

const FORMAT = "mag18 audit 2";
const FIRST_FORMAT = "mag18 audit 1";
const ENTRIES_BETWEEN_PAUSES = 16;

export interface AuditOptions {
  /** The host's keys, each as "mag18-public-…". With none, anyone could have made the file. */
  trustedKeys?: string[];
  /** Those about other games and tournaments are passed over. */
  receipts?: Pick<KeptReceipt, "receipt">[];
  /** Stops the check before the next log, with the signal's reason. */
  signal?: AbortSignal;
}

export interface CheckedFile {
  trusted: boolean;
  /** False for a file from 1.0.0, which proves no name or handle, nor that a tournament's games are all there. */
  wholeFileSigned: boolean;
  exportedAt: Date;
  /** Of the host's keys that signed it. */
  fingerprints: string[];
  /** By account id. */
  handles: Record<string, string>;
  /** How many of the given receipts agree with it. Those inside the file must agree too, but are not counted. */
  receipts: number;
  /** The games of its tournament for which a receipt is held, and which a file from 1.0.0 leaves out. */
  leftOut: string[];
  /** The players' moves that no key of their own vouches for. */
  unsignedMoves: number;
  logs: { kind: string; logId: string; version: number; sent: SentEntry[] }[];
}

/**
 * Checks the chain, the statements, the receipts and the players' signatures, but not that the moves are legal.
 * Throws an `AuditFailure` at the first thing that is false, and a `TypeError` for what is not an audit file.
 */
export async function checkAuditFile(text: string, options: AuditOptions = {}): Promise<CheckedFile> {
  const [file, subject] = read(text);
  const trusted = (options.trustedKeys ?? []).map(publicKeyIn);
  const keys = new HostKeys(trusted.length ? trusted : file.keys.map(({ key }) => key));
  const isWhole = file.format === FORMAT || Boolean(file.statement);
  const given = new Set((options.receipts ?? []).flatMap(({ receipt }) => receipt ?? []));
  const held = [...given, ...file.receipts.flatMap(({ receipt }) => receipt ?? [])];
  const logs: CheckedFile["logs"] = [];
  const agreeing = new Set<string>();
  let ofSubject: Senders | undefined;
  for (const log of file.logs) {
    options.signal?.throwIfAborted();
    const [links, senders] = await checkLog(log, keys, isWhole);
    for (const receipt of held.filter(({ logId }) => logId === log.logId)) {
      checkReceipt(receipt, log, links, keys);
      if (given.has(receipt)) agreeing.add(`${receipt.version} ${receipt.logId}`);
    }
    if (ofSubject) senders.restOn(ofSubject);
    ofSubject ??= senders;
    logs.push({ kind: log.kind, logId: log.logId, version: links.length, sent: senders.sent });
  }
  const fault = fileFault(file, subject, keys, isWhole);
  if (fault) throw new AuditFailure(subject, subject.entries.length, fault);

  const inFile = new Set(logs.map(({ logId }) => logId));
  const isLeftOut = ({ logId }: Receipt) => logId.startsWith(`${subject.logId}-`) && !inFile.has(logId);
  const leftOut = subject.kind === "tournament" ? held.filter(isLeftOut) : [];
  for (const receipt of isWhole ? leftOut : []) checkReceipt(receipt, { kind: "game", logId: receipt.logId }, [], keys);
  const moves = logs.flatMap(({ sent }) => sent.filter(({ isMove }) => isMove));
  const { time } = file.statement ?? subject.statement ?? {};
  return {
    trusted: trusted.length > 0,
    wholeFileSigned: isWhole,
    exportedAt: time ? timestampDate(time) : new Date(0),
    fingerprints: [...keys.used],
    handles: file.handles,
    receipts: agreeing.size,
    leftOut: [...new Set(leftOut.map(({ logId }) => logId))],
    unsignedMoves: moves.filter(({ proof }) => proof === "unsigned" || proof === "otherKey").length,
    logs,
  };
}

/** Checks nothing. Throws a `TypeError` for what is not an audit file. */
export function readAuditFile(text: string): AuditFile {
  return read(text)[0];
}

/** The file, and the log that it is about. */
function read(text: string): [AuditFile, AuditedLog] {
  let file: AuditFile;
  try {
    file = fromJsonString(AuditFileSchema, text.replace(/^\uFEFF/, ""), { ignoreUnknownFields: true });
  } catch (cause) {
    throw new TypeError("This is not an audit file: it is not the JSON of one.", { cause });
  }
  const [subject] = file.logs;
  const hasKnownLogs = file.logs.every(({ kind }) => kind === "game" || kind === "tournament");
  if (![FORMAT, FIRST_FORMAT].includes(file.format) || !subject || !hasKnownLogs) {
    throw new TypeError(`This is not an audit file in the format "${FORMAT}" or "${FIRST_FORMAT}".`);
  }
  if (new Set(file.logs.map(({ logId }) => logId)).size < file.logs.length) {
    throw new TypeError("This is not an audit file: it holds a log twice.");
  }
  return [file, subject];
}

async function checkLog(log: AuditedLog, keys: HostKeys, isWhole: boolean): Promise<[Link[], Senders]> {
  const links: Link[] = [];
  const senders = new Senders(log);
  for (const stored of log.entries) {
    const link = linkAfter(links, log, stored, keys);
    const fails = (fault: string) => new AuditFailure(log, link.version, fault);
    const record = readOr(
      () =>
        log.kind === "game"
          ? fromBinary(GameRecordSchema, link.record)
          : fromBinary(TournamentRecordSchema, link.record),
      fails,
    );
    if (!isWhole && (record.logicVersion ?? 1) > 1) {
      throw fails("the file claims to be from 1.0.0, which cannot have written this, so its statement was removed");
    }
    senders.check(links, link, record);
    // A page stays alive meanwhile.
    if (links.push(link) % ENTRIES_BETWEEN_PAUSES === 0) await new Promise((resume) => setTimeout(resume));
  }
  checkEnd(links, log, keys, isWhole);
  return [links, senders];
}

function fileFault(file: AuditFile, subject: AuditedLog, keys: HostKeys, isWhole: boolean): string | undefined {
  const { statement, logs } = file;
  if (isWhole && !(statement && keys.signed(statement, fileMessage(file)))) {
    return "the file is not as the host signed it: a name, a handle or a log was changed, added or removed";
  }
  if (isWhole && logs.some((log) => log.statement?.keyId !== statement?.keyId)) {
    return "the file is signed with another key than its logs' statements";
  }
  const stray = logs.slice(1).find(({ kind }) => subject.kind !== "tournament" || kind !== "game");
  return stray && `the file also holds the ${stray.kind} ${stray.logId}, which is no part of it`;
}

function checkReceipt(receipt: Receipt, log: { kind: string; logId: string }, links: Link[], keys: HostKeys): void {
  const { logId, version, hash } = receipt;
  const link = links[version - 1];
  if (link && areEqual(hash, link.hash)) return;
  const fails = (fault: string) => new AuditFailure(log, version, fault);
  if (!keys.signed(receipt, entryMessage(logId, version, hash))) {
    throw fails("your receipt is not signed with a key of the host's, so it proves nothing");
  }
  if (link) throw fails("the host gave a receipt for a different entry, so history was replaced here or earlier");
  throw fails("the host gave a receipt for it, so either this file is older than that or the entry was taken out");
}
