// The receipts that this browser has been given, kept for an audit. Each record is a `KeptReceipt`.
import { session } from "./session.js";

const STORE = "receipts";
const opening = indexedDB.open("mag18", 1);
opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
const database = resultOf(opening);

/** The hash is part of the key, so a receipt for a rewritten history never replaces the evidence of the first. */
export async function keepReceipt(kept) {
  const { logId, version, hash } = kept.receipt;
  const key = [session.accountId, logId, version, hash, Number(kept.seen)];
  await resultOf((await database).transaction(STORE, "readwrite").objectStore(STORE).put(kept, key));
}

/** One log's receipts, a line each, as `mag18 audit verify --receipt` reads them. */
export async function receiptBook(logId) {
  const versions = IDBKeyRange.bound([session.accountId, logId, 0], [session.accountId, logId, Infinity]);
  const kept = await resultOf((await database).transaction(STORE).objectStore(STORE).getAll(versions));
  return kept.map((each) => `${JSON.stringify(each)}\n`).join("");
}

function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
