// The account's pages, and the links between them.
import { type Account, Scope, type WhoAmIResponse } from "mag18-client";
import type { ComponentType } from "preact";
import { AllowedApps } from "../apps/allowed";
import { api } from "../kit/api";
import { useLoad } from "../kit/load";
import { Pending, useTitle } from "../kit/page";
import type { Route } from "../kit/router";
import { Sections } from "../kit/sections";
import { Admin } from "./admin";
import { Devices } from "./devices";
import { Settings } from "./settings";
import { Tokens } from "./tokens";
import { Webhooks } from "./webhooks";
import { LogInForm } from "./welcome";

interface Section {
  path: string;
  name: string;
  Content: ComponentType<WhoAmIResponse & { account: Account }>;
  isForAdmins?: boolean;
}

const SECTIONS: Section[] = [
  { path: "/account", name: "Settings", Content: Settings },
  { path: "/account/devices", name: "Devices", Content: Devices },
  {
    path: "/apps",
    name: "Apps and tokens",
    Content: (me) => (
      <>
        <AllowedApps />
        <Tokens {...me} />
      </>
    ),
  },
  { path: "/account/webhooks", name: "Webhooks", Content: Webhooks },
  { path: "/admin", name: "Admin", Content: Admin, isForAdmins: true },
];

export const sectionRoutes: Route[] = SECTIONS.map((each) => ({
  path: each.path,
  page: () => <AccountPage {...each} />,
}));

function AccountPage({ name, Content, isForAdmins }: Section) {
  useTitle(name);
  const { value: me, error } = useLoad((options) => api.whoAmI({}, options), []);
  if (!me) return <Pending error={error} />;
  const isAdmin = me.account.scopes.includes(Scope.ADMIN);
  const links = SECTIONS.filter((each) => isAdmin || !each.isForAdmins).map((each) => [each.path, each.name] as const);
  return (
    <Sections heading={<bdi>{me.account.handle}</bdi>} links={links}>
      {isForAdmins && !isAdmin ? (
        <p class="card">This page is for admins.</p>
      ) : me.tokenInfo?.limited ? (
        <LogInAgain />
      ) : (
        <Content {...me} />
      )}
    </Sections>
  );
}

/** A token that lacks one of its account's scopes may manage nothing. */
function LogInAgain() {
  return (
    <section class="card stack">
      <h2>Log in again</h2>
      <p>Your account may do more than when you logged in here. Give your password to take that up.</p>
      <LogInForm class="stack" />
    </section>
  );
}
