import "./players.css";
import type { Route } from "../kit/router";
import { Bots, People } from "./leaderboard";
import { ProfilePage } from "./profile";
import { Statistics } from "./statistics";

export const playerRoutes: Route[] = [
  { path: "/players/:id", page: ProfilePage, isPublic: true },
  { path: "/leaderboard", page: People, isPublic: true },
  { path: "/leaderboard/bots", page: Bots, isPublic: true },
  { path: "/statistics", page: Statistics, isPublic: true },
];
