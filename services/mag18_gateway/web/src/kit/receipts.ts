// The receipts that this browser has been given, kept for an audit. Each record is a `KeptReceipt` as JSON.
import { type JsonValue, toJson } from "@bufbuild/protobuf";
import { base64Encode } from "@bufbuild/protobuf/wire";
import { type KeptReceipt, KeptReceiptSchema } from "mag18-client";
import { objectStore, resultOf } from "./database";
import { session } from "./session";

const receipts = objectStore("mag18", "receipts");

/** The hash is part of the key, so a receipt for a rewritten history never replaces the evidence of the first. */
export async function keepReceipt(kept: KeptReceipt): Promise<void> {
  const accountId = session.peek()?.accountId;
  if (!accountId || !kept.receipt) return;
  const { logId, version, hash } = kept.receipt;
  const key = [accountId, logId, version, base64Encode(hash), Number(kept.seen)];
  const store = await receipts("readwrite");
  const writing = resultOf(store.put(toJson(KeptReceiptSchema, kept), key));
  if (!kept.seen) await writing; // A page of history brings many, and need not wait for each.
}

/** Those of a game, or of a tournament and its games, whose ids begin with its own and a hyphen. */
export async function receiptsFor(logId: string): Promise<JsonValue[]> {
  const accountId = session.peek()?.accountId ?? "";
  const ranges = [
    IDBKeyRange.bound([accountId, logId, 0], [accountId, logId, Infinity]),
    IDBKeyRange.bound([accountId, `${logId}-`], [accountId, `${logId}.`]),
  ];
  const store = await receipts("readonly");
  return (await Promise.all(ranges.map((range) => resultOf(store.getAll(range))))).flat();
}
