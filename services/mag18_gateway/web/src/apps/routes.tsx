// The pages where users answer apps. Each needs a full token, so without one it asks for the password first.
import "./apps.css";
import type { ComponentType } from "preact";
import { LogInForm } from "../account/welcome";
import { api } from "../kit/api";
import { useLoad } from "../kit/load";
import { useTitle } from "../kit/page";
import type { Route } from "../kit/router";
import { session } from "../kit/session";
import { Authorize, Device, Waiting } from "./consent";

export const appRoutes: Route[] = [
  { path: "/authorize", page: withFullToken(Authorize), isPublic: true },
  { path: "/device", page: withFullToken(Device), isPublic: true },
];

function withFullToken(Content: ComponentType<{ handle: string }>) {
  return function SignInPage() {
    useTitle("Apps");
    const { value: me, error } = useLoad(async (options) => session.value && api.whoAmI({}, options), []);
    const needsPassword = !session.value || me?.tokenInfo?.limited;
    return (
      <section class="card alone sign-in">
        {needsPassword ? <LogIn /> : me ? <Content handle={me.account.handle} /> : <Waiting error={error} />}
      </section>
    );
  };
}

function LogIn() {
  return (
    <>
      <h1>Log in to 18Mag</h1>
      <p>Then you can say which apps may use your account. No app sees your password.</p>
      <LogInForm class="stack" />
    </>
  );
}
