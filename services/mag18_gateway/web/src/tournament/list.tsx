// Lists of tournaments.
import { TournamentStatus, type TournamentSummary } from "mag18-client";
import { api } from "../kit/api";
import { useTitle } from "../kit/page";
import { Paged, usePages } from "../kit/paged";
import { logInPath, tournamentPath } from "../kit/router";
import { session } from "../kit/session";
import { progressOf, titleOf } from "./words";

export function TournamentsPage() {
  useTitle("Tournaments");
  return (
    <div class="page">
      <section class="hero">
        <div>
          <h1>Tournaments</h1>
          <p>Leagues, Swiss and heats, online or on cardboard.</p>
        </div>
      </section>
      <div class="stack">
        {session.value && <Listed title="Yours" mine whenEmpty="You neither play in one nor run one." />}
        <Listed title="Public" mine={false} whenEmpty="None has been announced." />
      </div>
      <div class="stack">
        <section class="card stack">
          <h2>Take part</h2>
          <p>Choose a tournament to read its terms and enter. If you were sent a link with a code, open that.</p>
          {session.value ? <a href="/organise">Organise a tournament</a> : <a href={logInPath()}>Log in or sign up</a>}
        </section>
      </div>
    </div>
  );
}

function Listed({ title, mine, whenEmpty }: { title: string; mine: boolean; whenEmpty: string }) {
  const pages = usePages(
    (page, options) => api.listTournaments({ mine, ...page }, options),
    (answer) => answer.tournaments,
    [],
  );
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      <Paged pages={pages} whenEmpty={whenEmpty}>
        {(tournaments) => <TournamentList tournaments={tournaments} />}
      </Paged>
    </section>
  );
}

export function TournamentList({ tournaments }: { tournaments: TournamentSummary[] }) {
  return (
    <ul class="links">
      {tournaments.map((each) => {
        const takesEntries = each.settings?.openRegistration && each.progress?.status === TournamentStatus.ENTERING;
        const tag = each.settings?.game?.private ? "Private" : takesEntries && "Open for entry";
        return (
          <li key={each.tournamentId}>
            <a href={tournamentPath(each.tournamentId)}>
              <strong>{titleOf(each)}</strong>
              <span class="hint">{progressOf(each)}</span>
              {tag && <span class="tag">{tag}</span>}
            </a>
          </li>
        );
      })}
    </ul>
  );
}
