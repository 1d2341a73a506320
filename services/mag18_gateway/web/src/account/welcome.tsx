// Signing up and logging in.
import { type Fields, Form } from "../kit/action";
import { api } from "../kit/api";
import { Field } from "../kit/fields";
import { detourPath } from "../kit/router";
import { beginSession, session } from "../kit/session";
import { deviceName } from "./device-name";
import { PasswordField } from "./password-field";

export function Welcome() {
  return (
    <div class="welcome">
      <img src="/train.svg" alt="" width={520} height={190} />
      <h1>
        18Mag<small>Hungarian Railway History</small>
      </h1>
      <p>Build the railways of old Hungary, and own the works that supply them.</p>
      <LogInForm class="card" />
      <a class="watch" href="/games">
        Watch a game, with no account
      </a>
      <p class="credit">A game by Leonhard “Lonny” Orgler</p>
    </div>
  );
}

export function LogInForm(props: { class: string }) {
  return (
    <Form class={props.class} submit={enter}>
      <Field label="Name">
        <input
          name="handle"
          required
          autocomplete="username"
          autocapitalize="none"
          defaultValue={session.value?.handle}
        />
      </Field>
      <PasswordField label="Password" name="password" />
      <div class="row">
        <button type="submit" class="primary">
          Log in
        </button>
        <button type="submit" name="isNew" value="yes">
          Sign up
        </button>
      </div>
      <p class="hint">New here? Choose a name and a password of 8 characters or more, and sign up.</p>
      <a class="hint" href={detourPath("/recover")}>
        Forgotten your password?
      </a>
    </Form>
  );
}

async function enter(fields: Fields) {
  const account = { handle: fields.text("handle"), password: fields.text("password") };
  beginSession(
    await (fields.has("isNew") ? api.createAccount(account) : api.logIn({ ...account, tokenName: deviceName() })),
  );
}
