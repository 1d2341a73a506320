import "./account.css";
import { useEffect } from "preact/hooks";
import { navigate, nextPage, type Route } from "../kit/router";
import { Recover } from "./recover";
import { sectionRoutes } from "./sections";

export const accountRoutes: Route[] = [
  { path: "/login", page: Onward },
  { path: "/recover", page: Recover, isPublic: true },
  ...sectionRoutes,
];

/** The shell has asked for the password by now. */
function Onward() {
  useEffect(() => navigate(nextPage() ?? "/", { replace: true }), []);
  return null;
}
