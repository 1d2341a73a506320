// What a referee or the organiser can do about one entrant.
import type { EntrantView, EntryCode, TournamentView } from "mag18-client";
import type { Fields } from "../kit/action";
import { api } from "../kit/api";
import { type Choice, Field, Select } from "../kit/fields";
import { sentenceOf } from "../kit/notices";
import { listed } from "../kit/words";
import { ActButton, type Acts } from "../tournament/acts";
import type { Cup } from "../tournament/following";
import { handleOf } from "../tournament/names";
import { isOpen, nameOf } from "../tournament/words";
import { changeCodes, keepCodes } from "./codes";
import { optionalNumber } from "./settings";

const NAMES_CACHED_MS = 1500;

interface Props {
  cup: Cup;
  who: EntrantView;
  reload(): Promise<void>;
}

export function EntrantButton(props: Props) {
  const { cup, who } = props;
  return (
    <ActButton
      class="small"
      aria-label={`Correct ${who.name}`}
      view={cup.view}
      heading={who.name}
      acts={() => [...seatActs(props), ...rulings(props), ...(cup.isOrganiser ? entryActs(props) : [])]}
      basis={(view) => {
        const { accountId, withdrawn, disqualified } = view.entrants[who.entrant - 1] ?? who;
        const penalty = view.standings.find(({ entrant }) => entrant === who.entrant)?.penalty;
        return [accountId, withdrawn, disqualified, penalty, openTables(view, who.entrant).map(({ table }) => table)];
      }}
    >
      Correct…
    </ActButton>
  );
}

const openTables = ({ rounds }: TournamentView, entrant: number) =>
  rounds
    .flatMap(({ tables }) => tables)
    .filter((table) => isOpen(table) && table.seats.some((seat) => seat.entrant === entrant && !seat.forfeited));

function seatActs({ cup: { view, isOver }, who: { entrant, name, withdrawn, pending } }: Props): Acts {
  const round = view.rounds.at(-1);
  if (!round || isOver || withdrawn || pending) return [];
  const isSeated = openTables(view, entrant).length > 0;
  const tableOf = new Map(round.tables.flatMap(({ table, seats }) => seats.map((seat) => [seat.entrant, table])));
  const others = view.entrants.filter((each) => each.entrant !== entrant && !each.withdrawn && !each.pending);
  const choice = (each: EntrantView): Choice => [
    each.entrant,
    `${each.name} (${tableOf.has(each.entrant) ? `table ${tableOf.get(each.entrant)}` : "no seat"})`,
  ];
  const unbegun = round.tables.filter((table) => isOpen(table) && !table.gameId);
  const choose = (label: string, choices: Choice[], initial?: number) => (
    <Field label={label}>
      <Select name="chosen" required choices={[["", "Choose…"], ...choices]} initial={initial} />
    </Field>
  );
  return [
    unbegun.length > 0 && {
      name: "Move",
      effect: `${name} takes the last seat at another table that has not begun.`,
      fields: choose(
        "To",
        unbegun
          .filter(({ table }) => table !== tableOf.get(entrant))
          .map(({ table, seats }) => [
            table,
            `Table ${table}: ${listed(seats.map((seat) => nameOf(view, seat.entrant)))}`,
          ]),
      ),
      send: (request, fields) => api.moveEntrant({ ...request, entrant, table: fields.number("chosen") }),
    },
    unbegun.length > 0 && {
      name: "Swap",
      effect: `${name} changes places with another entrant, at tables that have not begun.`,
      fields: choose("With", others.map(choice)),
      send: (request, fields) => api.swapEntrants({ ...request, entrant, other: fields.number("chosen") }),
    },
    isSeated && {
      name: "Substitute",
      effect: "An entrant with no seat in this round takes over the unfinished games, and their points.",
      fields: choose(
        "Who comes in",
        others.filter((each) => !tableOf.has(each.entrant)).map(choice),
        round.alternates[0],
      ),
      send: (request, fields) => api.substituteEntrant({ ...request, entrant, substitute: fields.number("chosen") }),
    },
    isSeated && {
      name: "No-show",
      effect: `${name} is out of this round only. A table that has not begun takes an alternate, or goes on one short.`,
      cost: "Forfeit any game of theirs that is in play",
      send: (request) => api.recordNoShow({ ...request, entrant }),
    },
  ];
}

function rulings({ cup: { view, isOver }, who: { entrant, name, withdrawn, disqualified, pending } }: Props): Acts {
  if (pending) return [];
  const cost = openTables(view, entrant).length > 0 && "Forfeit any game of theirs that is in play";
  const amount = (
    <Field label="Points">
      <input name="points" type="number" min={0.001} step="any" required />
    </Field>
  );
  return [
    {
      name: "Penalise",
      effect: `Takes points from ${name}, on top of any earlier penalty.`,
      fields: amount,
      send: (request, fields) => api.penaliseEntrant({ ...request, entrant, points: fields.number("points") }),
    },
    view.standings.some((line) => line.entrant === entrant && line.penalty > 0) && {
      name: "Give points back",
      effect: "Lessens or lifts the penalty.",
      fields: amount,
      send: (request, fields) => api.penaliseEntrant({ ...request, entrant, points: -fields.number("points") }),
    },
    !withdrawn &&
      !isOver && {
        name: "Withdraw",
        effect: `${name} plays no more. Their results so far stand.`,
        cost,
        send: (request) => api.withdrawEntrant({ ...request, entrant }),
      },
    !disqualified && {
      name: "Disqualify",
      effect: `${name} plays no more, and ranks last. Their opponents' results stand.`,
      cost,
      send: (request) => api.disqualifyEntrant({ ...request, entrant }),
    },
    (disqualified || (withdrawn && !isOver)) && {
      name: "Reinstate",
      effect: `${name} is back in the tournament from the next round. Forfeits stand.`,
      send: (request) => api.reinstateEntrant({ ...request, entrant }),
    },
  ];
}

function entryActs({ cup: { view }, who, reload }: Props): Acts {
  const { entrant, name, accountId, pending, withdrawn } = who;
  const { tournamentId } = view;
  function withCode({ code }: { code?: EntryCode }) {
    keepCodes(tournamentId, [code]);
    return `The new code of ${name} is ${code?.code}. It is among the codes to give out.`;
  }
  const forgetCode = () => changeCodes(tournamentId, (codes) => codes.filter((each) => each.entrant !== entrant));
  return [
    {
      name: "Edit",
      effect: "Changes the name, email, time zone, rating or division.",
      fields: <EntryFields who={who} />,
      async send(request, fields) {
        const changes = changesIn(fields, who);
        const answer = await api.editEntry({ ...request, entrant, ...changes });
        const { email } = changes;
        if (email)
          changeCodes(tournamentId, (all) => all.map((each) => (each.entrant === entrant ? { ...each, email } : each)));
        return answer;
      },
    },
    !accountId &&
      !pending &&
      !withdrawn && {
        name: "New code",
        effect: "Replaces a lost code. The old one stops working.",
        withoutReason: true,
        send: (request) => api.reissueEntryCode({ ...request, entrant }).then(withCode),
      },
    Boolean(accountId) &&
      !pending && {
        name: "Unclaim",
        effect: `Frees the entry from the account ${handleOf(view, entrant)}, and gives a new code. Whoever claims that gets its results and seats.`,
        cost: "Take the entry and its games from that account",
        send: (request) => api.unclaimEntry({ ...request, entrant }).then(withCode),
      },
    (!withdrawn || Boolean(accountId)) && {
      name: pending ? "Turn down" : "Remove",
      effect: pending ? `${name} is not admitted.` : `Withdraws ${name}, and ends their code and their access.`,
      cost: !pending && "Take the entry from its holder, and forfeit any game in play",
      async send(request) {
        const answer = await api.removeEntrant({ ...request, entrant });
        forgetCode();
        return answer;
      },
    },
    {
      name: "Erase",
      effect: "Forgets the name, email, time zone and code. Results stay. A private tournament also removes them.",
      cost: "Forget these details for good",
      withoutReason: true,
      async send() {
        await api.eraseEntrant({ tournamentId, entrant });
        forgetCode();
        setTimeout(() => reload().catch(sentenceOf), NAMES_CACHED_MS); // An erasure is not in the log, so no watch tells of it.
        return `The details of entrant ${entrant} are erased.`;
      },
    },
  ];
}

/** With `who`, it edits that entry. The API does not tell an email or a time zone. */
export function EntryFields({ who }: { who?: EntrantView }) {
  const placeholder = who && "As it is";
  return (
    <div class="settings">
      <Field label="Name">
        <input name="name" required maxLength={100} autocomplete="off" defaultValue={who?.name} />
      </Field>
      <Field label="Email">
        <input name="email" type="email" autocomplete="off" placeholder={placeholder} />
      </Field>
      <Field label="Rating">
        <input name="rating" type="number" step="any" defaultValue={who?.rating} />
      </Field>
      <Field label="Time zone, such as Europe/Budapest">
        <input name="timeZone" autocomplete="off" placeholder={placeholder} />
      </Field>
      {who && (
        <Field label="League division">
          <input name="division" type="number" min={0} placeholder="None" defaultValue={who.division || ""} />
        </Field>
      )}
    </div>
  );
}

function changesIn(fields: Fields, who: EntrantView) {
  const ifNew = <T,>(value: T, old: T) => (value === old ? undefined : value);
  const rating = optionalNumber(fields, "rating");
  return {
    name: ifNew(fields.text("name"), who.name),
    email: ifNew(fields.text("email"), ""),
    timeZone: ifNew(fields.text("timeZone"), ""),
    rating: ifNew(rating, who.rating),
    unrated: rating === undefined && who.rating !== undefined,
    division: ifNew(fields.number("division"), who.division),
  };
}
