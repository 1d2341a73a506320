import "./tournament.css";
import type { Route } from "../kit/router";
import { TournamentsPage } from "./list";
import { TournamentPage } from "./page";

export const tournamentRoutes: Route[] = [
  { path: "/tournaments", page: TournamentsPage, isPublic: true },
  { path: "/tournaments/:id", page: TournamentPage, isPublic: true },
];
