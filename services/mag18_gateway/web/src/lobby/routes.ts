import "./lobby.css";
import type { Route } from "../kit/router";
import { Lobby } from "./lobby";
import { GameSearch } from "./search";

export const lobbyRoutes: Route[] = [
  { path: "/", page: Lobby },
  { path: "/games", page: GameSearch, isPublic: true },
];
