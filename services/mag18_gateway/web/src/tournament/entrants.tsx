// Everybody who has entered or applied, with the handle that they play under.
import { Action } from "../kit/action";
import { api } from "../kit/api";
import { EntrantButton } from "../organiser/entrant-acts";
import { report } from "./acts";
import type { Cup } from "./following";
import { Name, useFinder } from "./names";

export function Entrants({ cup, reload }: { cup: Cup; reload(): Promise<void> }) {
  const { view, isOrganiser, isReferee } = cup;
  const { tournamentId, progress } = view;
  const listed = view.entrants.filter(({ pending }) => isReferee || !pending);
  const { shown, finder, more } = useFinder(view, listed, ({ entrant }) => [entrant]);
  if (!listed.length) return <p class="hint">Nobody has entered yet.</p>;
  return (
    <>
      {finder}
      <ul class="entrants">
        {shown.map((who) => {
          const { entrant, name, accountId, rating, division, pending, withdrawn, checkedIn } = who;
          const notes = [
            pending && (withdrawn ? "turned down" : "waits for approval"),
            !accountId && !pending && "unclaimed",
            checkedIn && "checked in",
            rating !== undefined && `rating ${Math.round(rating)}`,
            division > 0 && `division ${division}`,
          ];
          const awaitsCheckIn = progress?.checkInClosesAt && !checkedIn && !withdrawn && !pending;
          return (
            <li key={entrant} class="row">
              <p>
                <span class="hint">{entrant}</span> <Name view={view} entrant={entrant} />
                <small class="hint">{notes.filter(Boolean).join(" · ")}</small>
              </p>
              {isOrganiser && pending && !withdrawn && (
                <Action
                  class="small primary"
                  aria-label={`Approve ${name}`}
                  run={() => api.approveEntrant({ tournamentId, entrant }).then(report).then(reload)}
                >
                  Approve
                </Action>
              )}
              {isReferee && awaitsCheckIn && (
                <Action
                  class="small"
                  aria-label={`Check in ${name}`}
                  run={() => api.checkInEntrant({ tournamentId, entrant }).then(reload)}
                >
                  Check in
                </Action>
              )}
              {isReferee && <EntrantButton cup={cup} who={who} reload={reload} />}
            </li>
          );
        })}
      </ul>
      {more}
    </>
  );
}
