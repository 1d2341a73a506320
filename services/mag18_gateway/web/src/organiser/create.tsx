// A new tournament.
import { newRequestId, Scope } from "mag18-client";
import { useMemo } from "preact/hooks";
import { type Fields, Form } from "../kit/action";
import { api } from "../kit/api";
import { Field } from "../kit/fields";
import { DeadEnd, Pending, useTitle } from "../kit/page";
import { navigate, tournamentPath } from "../kit/router";
import { useScopes } from "../tournament/following";
import { RefereesField, refereesIn } from "./referees";
import { optionalNumber, SettingsFields, settingsIn } from "./settings";

export function CreatePage() {
  const scopes = useScopes();
  const requestId = useMemo(newRequestId, []);
  useTitle("A new tournament");
  if (!scopes) return <Pending />;
  if (!scopes.includes(Scope.ORGANISE) && !scopes.includes(Scope.ADMIN)) {
    return (
      <DeadEnd>To organise a tournament, ask this server's admin for the organise scope, and log in again.</DeadEnd>
    );
  }

  async function create(fields: Fields) {
    const request = { requestId, settings: settingsIn(fields), seed: optionalNumber(fields, "seed") };
    const { result } = await api.createTournament({ ...request, referees: await refereesIn(fields) });
    navigate(tournamentPath(result.tournamentId), { replace: true });
  }

  return (
    <Form class="card stack new-cup" submit={create}>
      <h1>A new tournament</h1>
      <SettingsFields />
      <details>
        <summary>Referees and the draw</summary>
        <div class="stack">
          <RefereesField handles={[]} />
          <Field label="Seed, for a rehearsal. With none, nobody can know the seating beforehand.">
            <input name="seed" type="number" min={0} />
          </Field>
        </div>
      </details>
      <p class="hint">You enter the players next. Settings can be changed later, unless they touch a played round.</p>
      <button type="submit" class="primary">
        Create the tournament
      </button>
    </Form>
  );
}
