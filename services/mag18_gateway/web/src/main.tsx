// The client's areas, and the shell that shows the page that the address names.
import "./kit/base.css";
import "./kit/pages.css";
import { createPortal, render } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Menu } from "./account/menu";
import { accountRoutes } from "./account/routes";
import { Welcome } from "./account/welcome";
import { appRoutes } from "./apps/routes";
import { auditRoutes } from "./audit/routes";
import { Confirmation } from "./kit/confirmation";
import { Notices, showRefusal } from "./kit/notices";
import { DeadEnd, part } from "./kit/page";
import { address, findRoute } from "./kit/router";
import { session } from "./kit/session";
import { lobbyRoutes } from "./lobby/routes";
import { organiserRoutes } from "./organiser/routes";
import { playerRoutes } from "./players/routes";
import { tableRoutes } from "./table/routes";
import { tournamentRoutes } from "./tournament/routes";

const ROUTES = [
  ...lobbyRoutes,
  ...tableRoutes,
  ...tournamentRoutes,
  ...organiserRoutes,
  ...accountRoutes,
  ...appRoutes,
  ...playerRoutes,
  ...auditRoutes,
];

function Page() {
  const found = findRoute(ROUTES, address.value.pathname);
  useLayoutEffect(() => {
    showRefusal(undefined);
    part("main").focus({ preventScroll: true });
  }, []);
  if (!found) return <DeadEnd>There is no page at this address.</DeadEnd>;
  const { route, id } = found;
  return route.isPublic || session.value ? <route.page id={id} /> : <Welcome />;
}

/** Each address and each account gets a page of its own, with nothing left of the one before. */
function Shell() {
  return (
    <>
      <Page key={`${address.value.pathname} ${session.value?.token}`} />
      <Confirmation />
      {createPortal(<Menu />, part("#account"))}
      {createPortal(<Notices />, part("#notices"))}
    </>
  );
}

render(<Shell />, part("main"));
