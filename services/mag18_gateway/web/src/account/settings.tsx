// The password, the mark of a bot, and erasure.
import { type Account, hasCode } from "mag18-client";
import { useState } from "preact/hooks";
import { Action, type Fields, Form } from "../kit/action";
import { api } from "../kit/api";
import { ask } from "../kit/confirmation";
import { forgetKey } from "../kit/keys";
import { Mistake } from "../kit/notices";
import { navigate } from "../kit/router";
import { endSession } from "../kit/session";
import { PasswordField } from "./password-field";

export function Settings({ account }: { account: Account }) {
  return (
    <>
      <Password />
      <BotMark account={account} />
      <Erasure account={account} />
    </>
  );
}

/** The server's sentence is for a login, where the handle is typed too. */
function withoutHandle(error: unknown): never {
  throw hasCode(error, "WRONG_PASSWORD") ? new Mistake("That is not your present password.") : error;
}

function Password() {
  const [isChanged, setIsChanged] = useState(false);
  async function change(fields: Fields, form: HTMLFormElement) {
    setIsChanged(false);
    await api
      .changePassword({ password: fields.text("password"), newPassword: fields.text("newPassword") })
      .catch(withoutHandle);
    form.reset();
    setIsChanged(true);
  }
  return (
    <Form class="card stack" submit={change}>
      <h2>Change your password</h2>
      <PasswordField label="Present password" name="password" />
      <PasswordField label="New password" name="newPassword" isNew />
      <p class="hint">
        8 characters or more. This logs out your other devices, and revokes your apps and tokens. If you have forgotten
        the present one, <a href="/recover">use a recovery code</a>.
      </p>
      <div class="row">
        <button type="submit" class="primary">
          Change password
        </button>
        <b role="status">{isChanged && "Your password is changed."}</b>
      </div>
    </Form>
  );
}

function BotMark({ account }: { account: Account }) {
  const [isBot, setIsBot] = useState(account.bot);
  const question = {
    title: "Mark this account as a bot?",
    text: "Only an admin can take the mark back.",
    yes: "Mark it",
  };
  return (
    <section class="card stack">
      <h2>Played by a program?</h2>
      <p>
        {isBot ? "This account is marked as a bot." : "If a program makes this account’s moves, say so."} Bots are rated
        like people, and have their own leaderboard.
      </p>
      {!isBot && (
        <div class="row">
          <Action confirm={question} run={async () => setIsBot((await api.markAsBot({})).account.bot)}>
            Mark as a bot
          </Action>
        </div>
      )}
    </section>
  );
}

function Erasure({ account: { accountId, handle } }: { account: Account }) {
  async function erase(fields: Fields) {
    const text = "Nobody can bring it back. You will not be able to move in games that are still being played.";
    if (!(await ask({ title: `Erase ${handle} for good?`, text, yes: "Erase it" }))) return;
    await api.eraseAccount({ password: fields.text("password") }).catch(withoutHandle);
    await forgetKey(accountId);
    endSession();
    navigate("/");
  }
  return (
    <Form class="card stack" submit={erase}>
      <h2>Erase your account</h2>
      <p>
        This removes your name, password, profile, chat, notes, apps and webhooks. Your games remain, with “(erased)”
        for your name, and anyone may then take the name.
      </p>
      <PasswordField label="Your password" name="password" />
      <div class="row">
        <button type="submit" class="danger">
          Erase my account
        </button>
      </div>
    </Form>
  );
}
