// The keys with which the account's devices sign, and their endorsements of each other.
import { type Account, type Device, type ListDevicesResponse, publicKeyIn, publicKeyText } from "mag18-client";
import { Action, type Fields, Form } from "../kit/action";
import { api } from "../kit/api";
import { ask } from "../kit/confirmation";
import { Field } from "../kit/fields";
import { keyOf } from "../kit/keys";
import { useLoad } from "../kit/load";
import { Mistake } from "../kit/notices";
import { nextPage } from "../kit/router";
import { useEvery } from "../kit/timing";
import { when } from "../kit/words";
import { deviceName } from "./device-name";

const LOOK_AGAIN_MS = 2000;

/** The start of a key, for comparing two screens. The list comes from the host, who could put in a key of its own. */
function KeyCode({ of }: { of: string }) {
  return <b class="key-code">{of.slice(-64, -48).toUpperCase().match(/.{4}/g)?.join(" ")}</b>;
}

const endorsing = (key: string) => ({
  title: "Does the other device show this?",
  text: (
    <>
      <KeyCode of={key} />
      <p>Endorse it only if so. What it signs will count as signed by you.</p>
    </>
  ),
  yes: "It does: endorse it",
});

const REPLACING = {
  title: "Replace your other keys?",
  text: "Your other devices must then be endorsed again. The audit of each game in which this key takes over shows that for good, and your later moves there rest on the host’s word.",
  yes: "Replace them",
};

export function Devices({ account }: { account: Account }) {
  const { value, error, reload } = useLoad(async (options) => {
    const [key, known] = await Promise.all([keyOf(account.accountId), api.listDevices({}, options)]);
    const others = known.devices.filter((each) => publicKeyText(each.key) !== key.publicText);
    if (others.length === known.devices.length)
      await api.addDevice({ key: key.publicKey, name: deviceName() }, options);
    return { own: key.publicText, known, others };
  }, []);
  useEvery(LOOK_AGAIN_MS, () => document.hidden || reload());
  if (!value) return <p class="card">{error?.message ?? "Loading…"}</p>;

  const { own, known, others } = value;
  const endorse = (key: string) => api.endorse(key).then(reload);
  const isReplacement = known.replacement && publicKeyText(known.replacement.key) === own;
  const isEndorsed = known.endorsements.some(({ key }) => publicKeyText(key) === own);
  const next = nextPage();
  return (
    <>
      <section class="card stack">
        <h2>This device</h2>
        <p>
          Its code is <KeyCode of={own} />
        </p>
        <p>
          This browser signs your moves with a key that only it has. A game knows you by the key with which you joined.
          To have another device count as you too, open this page on both, and endorse each on the other.
        </p>
        <p class="hint">
          Most games accept any of your devices at once, and their audit lists an unendorsed one’s moves as the host’s
          word. A game that requires signatures refuses them.
        </p>
        <b role="status">
          {isReplacement && `This key replaced your others on ${when(known.replacement?.time)}. `}
          {isEndorsed && "Another of your devices has endorsed this one."}
        </b>
        {next && <a href={next}>Back to where you were</a>}
      </section>
      <section class="card stack">
        <h2>Your other devices</h2>
        {!others.length && <p class="hint">Open Account, then Devices, on the other one. It will appear here.</p>}
        <ul class="items">
          {others.map((device) => (
            <OtherDevice key={publicKeyText(device.key)} {...{ device, own, known, endorse }} />
          ))}
        </ul>
        <CommandLine own={own} endorse={endorse} />
      </section>
      <section class="card stack">
        <h2>Lost a device?</h2>
        <p>
          If the one with which you joined is gone, or its browser was cleared, this one can take its place. To log a
          lost one out, <a href="/account">change your password</a>.
        </p>
        <div class="row">
          <Action class="danger" confirm={REPLACING} run={() => api.replaceOwnKey().then(reload)}>
            Replace my other keys
          </Action>
        </div>
      </section>
    </>
  );
}

interface Endorsing {
  own: string;
  endorse: (key: string) => Promise<void>;
}

function OtherDevice({ device, own, known, endorse }: Endorsing & { device: Device; known: ListDevicesResponse }) {
  const other = publicKeyText(device.key);
  const hasEndorsed = (endorser: string, key: string) =>
    known.endorsements.some((each) => publicKeyText(each.endorser) === endorser && publicKeyText(each.key) === key);
  return (
    <li>
      <div>
        <bdi>{device.name}</bdi> <KeyCode of={other} />
        <p class="hint">
          Since {when(device.addedAt)}.{" "}
          {hasEndorsed(other, own) ? "It has endorsed this device." : "It has yet to endorse this device."}
        </p>
      </div>
      {hasEndorsed(own, other) ? (
        <span class="tag green">Endorsed</span>
      ) : (
        <Action class="primary" confirm={endorsing(other)} run={() => endorse(other)}>
          Endorse
        </Action>
      )}
    </li>
  );
}

function CommandLine({ own, endorse }: Endorsing) {
  async function submit(fields: Fields, form: HTMLFormElement) {
    const key = fields
      .text("key")
      .toLowerCase()
      .match(/mag18-public-[0-9a-f]{64}\b/)?.[0];
    if (!key) throw new Mistake("A public key is “mag18-public-” and 64 hexadecimal digits.");
    if (key === own) throw new Mistake("That is this device’s own key. Give the other one’s.");
    const text = "What it signs will count as signed by you. Take it only from a device of your own.";
    if (!(await ask({ title: "Endorse this key?", text, yes: "Endorse it" }))) return;
    await api.addDevice({ key: publicKeyIn(key), name: "A program" });
    await endorse(key);
    form.reset();
  }
  return (
    <details>
      <summary>The command line, or a bot</summary>
      <div class="stack">
        <p>To endorse this browser there:</p>
        <code>mag18 keys endorse {own}</code>
        <Form class="row" submit={submit}>
          <Field label="To endorse it here, paste what “mag18 keys mine” prints">
            <input name="key" required autocomplete="off" spellcheck={false} />
          </Field>
          <button type="submit">Endorse that key</button>
        </Form>
      </div>
    </details>
  );
}
