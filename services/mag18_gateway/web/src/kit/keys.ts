// The signing key that this browser has for each account. It outlasts logging out, since games know the player by it.
import { SigningKey } from "mag18-client";
import { objectStore, resultOf } from "./database";
import { Mistake } from "./notices";

const keys = objectStore("mag18.keys", "keys");

/** Makes one if there is none. Transactions that write take turns, so two tabs that ask at once get the same. */
export async function keyOf(accountId: string): Promise<SigningKey> {
  const store = await keys("readwrite");
  const kept = await resultOf<string | undefined>(store.get(accountId));
  if (kept) return SigningKey.fromText(kept);
  const key = SigningKey.generate();
  store.add(key.toText(), accountId);
  await new Promise((resolve, reject) => {
    store.transaction.oncomplete = resolve;
    store.transaction.onabort = () => reject(new Mistake("This browser cannot store a signing key. Is its disk full?"));
  });
  return key;
}

export async function forgetKey(accountId: string): Promise<void> {
  await resultOf((await keys("readwrite")).delete(accountId));
}
