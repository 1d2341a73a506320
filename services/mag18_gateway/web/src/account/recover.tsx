// Setting a new password with a recovery code. An admin's link fills in the name and the code.
import { type Fields, Form } from "../kit/action";
import { api } from "../kit/api";
import { Field } from "../kit/fields";
import { useTitle } from "../kit/page";
import { address, navigate, nextPage } from "../kit/router";
import { beginSession } from "../kit/session";
import { PasswordField } from "./password-field";

/** The code is in the fragment, which no server's log gets. */
export const recoveryLink = (handle: string, code: string) =>
  `${location.origin}/recover#${new URLSearchParams({ handle, code })}`;

export function Recover() {
  useTitle("A new password");
  const linked = new URLSearchParams(address.value.hash.slice(1));
  return (
    <section class="card alone sign-in">
      <h1>Set a new password</h1>
      <p>
        Ask whoever runs this site for a recovery code. It works once. Your other devices and your apps are then logged
        out.
      </p>
      <Form key={linked.toString()} class="stack" submit={recover}>
        <Field label="Name">
          <input
            name="handle"
            required
            autocomplete="username"
            autocapitalize="none"
            defaultValue={linked.get("handle") ?? ""}
          />
        </Field>
        <Field label="Recovery code">
          <input name="code" required autocomplete="off" spellcheck={false} defaultValue={linked.get("code") ?? ""} />
        </Field>
        <PasswordField label="New password" name="newPassword" isNew />
        <div class="row">
          <button type="submit" class="primary">
            Set it and log in
          </button>
        </div>
      </Form>
    </section>
  );
}

async function recover(fields: Fields) {
  const [handle, recoveryCode, newPassword] = ["handle", "code", "newPassword"].map(fields.text);
  beginSession(await api.recoverAccount({ handle, recoveryCode, newPassword }));
  navigate(nextPage() ?? "/", { replace: true });
}
