// A tournament as it stands, and what the visitor is to it.
import { type ApiError, Code, type EntrantView, Scope, TournamentStatus, type TournamentView } from "mag18-client";
import { useState } from "preact/hooks";
import { api } from "../kit/api";
import { useLoad } from "../kit/load";
import { isMe, session } from "../kit/session";
import { useWatch } from "../kit/watch";

const SHUT_OUT = [Code.NotFound, Code.Unauthenticated, Code.PermissionDenied];

export interface Cup {
  view: TournamentView;
  me?: EntrantView;
  isOrganiser: boolean;
  isReferee: boolean;
  isOver: boolean;
}

/** What the visitor's token may do. Undefined until that is known. */
export function useScopes(): Scope[] | undefined {
  const load = useLoad(async (options) => (session.peek() ? (await api.whoAmI({}, options)).tokenInfo : undefined), []);
  return load.isCurrent ? (load.value?.scopes ?? []) : undefined;
}

/** After a command, `reload` shows its effect, which the watch may bring later. */
export function useCup(tournamentId: string): { cup?: Cup; error?: ApiError; reload(): Promise<void> } {
  const [view, setView] = useState<TournamentView>();
  const [admissions, setAdmissions] = useState(0);
  const scopes = useScopes();
  const show = (next?: TournamentView) => setView((old) => (!next || (old && old.version > next.version) ? old : next));
  const error = useWatch(
    (options) => api.watchTournament({ tournamentId }, options),
    (news) => show(news.view),
    [admissions],
  );

  async function reload() {
    show((await api.getTournament({ tournamentId })).view);
    if (error) setAdmissions((count) => count + 1);
  }

  if (!view || !scopes || (error && SHUT_OUT.includes(error.status))) return { error, reload };
  const isOrganiser = scopes.includes(Scope.ADMIN) || isMe({ accountId: view.organiser });
  const isReferee = isOrganiser || view.referees.some((accountId) => isMe({ accountId }));
  const status = view.progress?.status;
  const isOver = status === TournamentStatus.FINISHED || status === TournamentStatus.ABANDONED;
  return { cup: { view, me: view.entrants.find(isMe), isOrganiser, isReferee, isOver }, error, reload };
}
