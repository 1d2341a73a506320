import "./organiser.css";
import type { Route } from "../kit/router";
import { CreatePage } from "./create";
import { CodesPage, SheetsPage, StandingsPage } from "./printouts";

export const organiserRoutes: Route[] = [
  { path: "/organise", page: CreatePage },
  { path: "/tournaments/:id/codes", page: CodesPage },
  { path: "/tournaments/:id/sheets", page: SheetsPage, isPublic: true },
  { path: "/tournaments/:id/standings", page: StandingsPage, isPublic: true },
];
