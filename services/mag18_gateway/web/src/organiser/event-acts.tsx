// What the organiser can do about the tournament as a whole.
import { TournamentFormat, TournamentStatus, type TournamentView } from "mag18-client";
import { api } from "../kit/api";
import { Field } from "../kit/fields";
import { navigate, tournamentPath } from "../kit/router";
import { counted } from "../kit/words";
import { ActButton, type Acts } from "../tournament/acts";
import type { Cup } from "../tournament/following";
import { isOpen, titleOf } from "../tournament/words";
import { keepCodes } from "./codes";
import { RefereesField, refereesIn } from "./referees";
import { changedFields, SettingsFields, settingsIn } from "./settings";

export function EventButton({ cup }: { cup: Cup }) {
  return (
    <ActButton
      view={cup.view}
      heading={titleOf(cup.view)}
      acts={() => [...changes(cup.view), ...endings(cup)]}
      basis={({ progress }) => progress?.status}
    >
      Settings and ending…
    </ActButton>
  );
}

function changes({ settings: old, referees, handles }: TournamentView): Acts {
  return [
    old && {
      name: "Change settings",
      effect: "They count for the rounds and games to come. Those that touch a played round are refused.",
      fields: <SettingsFields initial={old} />,
      async send(request, typed) {
        const settings = settingsIn(typed);
        const fields = changedFields(old, settings);
        return fields.length ? api.changeTournamentSettings({ ...request, settings, fields }) : "Nothing changed.";
      },
    },
    {
      name: "Name referees",
      effect: "They can correct results and seats, here and in all the tournament's games.",
      fields: <RefereesField handles={referees.map((each) => handles[each] ?? "")} />,
      send: async (request, fields) => api.setTournamentReferees({ ...request, referees: await refereesIn(fields) }),
    },
  ];
}

function endings({ view, isOver }: Cup): Acts {
  const isFinished = view.progress?.status === TournamentStatus.FINISHED;
  const inPlay = view.rounds.flatMap(({ tables }) => tables).filter(isOpen).length;
  return [
    !isOver &&
      view.rounds.length > 0 && {
        name: "Finish early",
        effect: "Finishes on the results so far. Call time first on any table in play that should count.",
        cost: inPlay > 0 && `Void the ${counted(inPlay, "table")} with no result`,
        send: (request) => api.finishTournament(request),
      },
    isFinished && {
      name: "Resume",
      effect: "Takes back the finish, so that more rounds can be played.",
      send: (request) => api.resumeTournament(request),
    },
    isFinished &&
      view.settings?.format === TournamentFormat.LEAGUE && {
        name: "Create the next season",
        effect:
          "A new league with these settings, referees and players, in the divisions that they have earned. All get new codes.",
        withoutReason: true,
        fields: (
          <Field label="Title">
            <input name="title" required maxLength={100} autocomplete="off" />
          </Field>
        ),
        async send(request, fields) {
          const { result, codes } = await api.createNextSeason({ ...request, title: fields.text("title") });
          keepCodes(result.tournamentId, codes);
          navigate(tournamentPath(result.tournamentId));
          return { result };
        },
      },
    !isOver && {
      name: "Call it off",
      effect: "Ends the tournament and all its games, with no champion.",
      cost: "Call it off for good",
      send: (request) => api.abandonTournament(request),
    },
  ];
}
