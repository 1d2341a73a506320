import "./audit.css";
import type { Route } from "../kit/router";
import { AuditPage } from "./page";

export const auditRoutes: Route[] = [{ path: "/audit", page: AuditPage, isPublic: true }];
