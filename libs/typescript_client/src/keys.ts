// Ed25519 and SHA-256 in plain JavaScript, since `crypto.subtle` is missing in a page that came over plain HTTP.
import * as ed25519 from "@noble/ed25519";
import { sha256, sha512 } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";

ed25519.hashes.sha512 = sha512;

const KEY_BYTES = 32;
const SIGNATURE_BYTES = 64;

/** A player's private key. Only `toText` shows the secret. */
export class SigningKey {
  readonly #secret: Uint8Array;
  readonly publicKey: Uint8Array;

  private constructor(secret: Uint8Array) {
    this.#secret = secret;
    this.publicKey = ed25519.getPublicKey(secret);
  }

  static generate(): SigningKey {
    return new SigningKey(crypto.getRandomValues(new Uint8Array(KEY_BYTES)));
  }

  /** Reads what `toText` gives, or a key file of the command line's. */
  static fromText(text: string): SigningKey {
    return new SigningKey(keyBytes(text, "private"));
  }

  toText(): string {
    return `mag18-private-${bytesToHex(this.#secret)}`;
  }

  /** What another device is given to endorse. */
  get publicText(): string {
    return publicKeyText(this.publicKey);
  }

  sign(message: Uint8Array): Uint8Array {
    return ed25519.sign(message, this.#secret);
  }
}

export function publicKeyText(key: Uint8Array): string {
  return `mag18-public-${bytesToHex(key)}`;
}

export function publicKeyIn(text: string): Uint8Array {
  return keyBytes(text, "public");
}

export function fingerprintOf(key: Uint8Array): string {
  return bytesToHex(sha256(key));
}

/** By RFC 8032, and not ZIP 215, which lets some keys verify any message. */
export function hasSigned(key: Uint8Array, message: Uint8Array, signature: Uint8Array): boolean {
  const isWellFormed = key.length === KEY_BYTES && signature.length === SIGNATURE_BYTES;
  return isWellFormed && ed25519.verify(signature, message, key, { zip215: false });
}

function keyBytes(text: string, kind: "private" | "public"): Uint8Array {
  const digits = new RegExp(`^mag18-${kind}-([0-9a-f]{64})$`).exec(text.trim().toLowerCase())?.[1];
  if (!digits) throw new TypeError(`A ${kind} key is "mag18-${kind}-" and 64 hexadecimal digits.`);
  return hexToBytes(digits);
}
