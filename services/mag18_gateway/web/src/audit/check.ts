// Checking a file against all that this browser knows: its receipts, its key and the site's keys.
import { fromJson } from "@bufbuild/protobuf";
import {
  AuditFailure,
  type CheckedFile,
  checkAuditFile,
  fingerprintOf,
  type KeptReceipt,
  KeptReceiptSchema,
  publicKeyText,
  readAuditFile,
} from "mag18-client";
import { api } from "../kit/api";
import { keyOf } from "../kit/keys";
import { Mistake } from "../kit/notices";
import { receiptsFor } from "../kit/receipts";
import { session } from "../kit/session";

const MAX_MEGABYTES = 200;

export interface Sound {
  checked: CheckedFile;
  /** The host's keys that signed it. */
  signers: string[];
  /** Whether this site publishes them all. */
  isThisSites: boolean;
  /** This browser's receipts for entries that the file does not have. An older file is not false for that. */
  laterReceipts: number;
  /** This browser's public key, in hexadecimal. */
  ownKey?: string;
}

export async function check(file: File, typedKeys: string, signal: AbortSignal): Promise<Sound | AuditFailure> {
  const trustedKeys = typedKeys.toLowerCase().match(/mag18-public-[0-9a-f]{64}\b/g) ?? [];
  if (typedKeys.trim() && !trustedKeys.length)
    throw new Mistake("A host’s key is “mag18-public-” and 64 hexadecimal digits.");
  const [text, { logs, keys }] = await read(file);
  const ends = new Map(logs.map(({ logId, entries }) => [logId, entries.length]));
  const held = (await receiptsFor(logs[0]?.logId ?? "")).map((each) => fromJson(KeptReceiptSchema, each));
  const isLater = ({ receipt }: KeptReceipt) => receipt && receipt.version > (ends.get(receipt.logId) ?? 0);
  const [receipts, later] = [held.filter((kept) => !isLater(kept)), held.filter(isLater)];
  let checked: CheckedFile;
  try {
    checked = await checkAuditFile(text, { trustedKeys, receipts, signal });
  } catch (error) {
    if (error instanceof AuditFailure) return error;
    throw error;
  }
  const published = (await api.listKeys({}, { signal })).keys.map(({ key }) => publicKeyText(key));
  const signers = keys
    .filter(({ key }) => checked.fingerprints.includes(fingerprintOf(key)))
    .map(({ key }) => publicKeyText(key));
  const me = session.peek();
  return {
    checked,
    signers,
    isThisSites: signers.every((key) => published.includes(key)),
    laterReceipts: new Set(later.map(({ receipt }) => `${receipt?.version} ${receipt?.logId}`)).size,
    ownKey: me && (await keyOf(me.accountId)).publicText.slice(-64),
  };
}

async function read(file: File) {
  if (file.size > MAX_MEGABYTES * 2 ** 20)
    throw new Mistake(`This page reads up to ${MAX_MEGABYTES} MiB. Use “mag18 audit verify”.`);
  // Unlike `file.text()`, this reads UTF-16 too, as a Windows shell writes it.
  const reader = new FileReader();
  await new Promise((resolve) => Object.assign(reader, { onloadend: resolve }).readAsText(file));
  if (typeof reader.result !== "string") throw new Mistake("The file cannot be read. Choose it again.");
  try {
    return [reader.result, readAuditFile(reader.result)] as const;
  } catch (error) {
    throw error instanceof TypeError ? new Mistake(error.message) : error;
  }
}
