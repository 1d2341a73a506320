// The lobby's newest tournaments, and claiming an entry in one that is not listed.
import { type Fields, Form } from "../kit/action";
import { api } from "../kit/api";
import { Field } from "../kit/fields";
import { useLoad } from "../kit/load";
import { Mistake } from "../kit/notices";
import { navigate, tournamentPath } from "../kit/router";
import { session } from "../kit/session";
import { TournamentList } from "./list";

const NEWEST = 4;

export function TournamentShelf({ refreshes }: { refreshes: number }) {
  const { value: all } = useLoad(
    async (options) => {
      const lists = session.peek() ? [true, false] : [false];
      const pages = await Promise.all(lists.map((mine) => api.listTournaments({ mine, pageSize: NEWEST }, options)));
      return [...new Map(pages.flatMap((page) => page.tournaments).map((each) => [each.tournamentId, each])).values()];
    },
    [refreshes],
  );
  return (
    <section class="card stack">
      <h2>Tournaments</h2>
      {all?.length === 0 && <p class="hint">None has been announced.</p>}
      <TournamentList tournaments={all ?? []} />
      <p class="row spaced">
        <a href="/tournaments">All tournaments</a>
        <a href="/organise">Organise one</a>
      </p>
      <details hidden={!session.value}>
        <summary>I have an entry code</summary>
        <Form class="stack" submit={claim}>
          <Field label="The tournament's id or link">
            <input name="tournament" required autocomplete="off" />
          </Field>
          <Field label="Entry code">
            <input name="code" autocomplete="off" placeholder="XXXX-XXXX-XXXX-XXXX" />
          </Field>
          <button type="submit" class="primary">
            Claim
          </button>
        </Form>
      </details>
    </section>
  );
}

async function claim(fields: Fields) {
  const typed = fields.text("tournament").trim();
  const tournamentId = typed.match(/tournaments?\/([^/?#]+)/)?.[1] ?? typed;
  const code = fields.text("code").trim() || typed.match(/#code=(.+)/)?.[1];
  if (!code) throw new Mistake("Type your entry code too.");
  await api.claimEntry({ tournamentId, code });
  navigate(tournamentPath(tournamentId));
}
