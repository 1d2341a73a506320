// The majors and who holds them, the minors, the trains, and the supporters.
import { h, table } from "../lib/dom.js";
import { counted } from "../lib/words.js";
import { nameOf } from "./game.js";
import { namedToken, ofMinor, token, train, trains } from "./tokens.js";

export function companies({ view, components }) {
  if (!view.position) return h("p.hint", "The companies appear when the game starts.");
  return [majors(view), minors(view), depot(view, components), charters(view, components)];
}

/** A seat's percentage of a major, starred for its director. */
export function stake(seat, { major, director }) {
  const percent = seat.holdings.find((holding) => holding.major === major)?.percent;
  if (!percent) return "–";
  return director === seat.seat ? h("b", { title: "Director" }, `★${percent}`) : percent;
}

function majors({ seats, position }) {
  const holders = seats.map(({ seat, name }) => h("span.seat", { title: name }, seat));
  const rows = position.majors.map((major) => [
    seats.length > 4 ? major.major : namedToken(major.major),
    major.price,
    major.cash,
    major.pool,
    ...seats.map((seat) => stake(seat, major)),
  ]);
  const certificates = `Certificates, of at most ${position.certificateLimit}: ${seats.map((seat) => seat.certificates).join(", ")}.`;
  return [
    table("Majors", ["Major", "Price", "Cash", "Pool", ...holders], rows),
    h("p.hint", `Each seat's holding is in percent, and ★ marks the director. ${certificates}`),
  ];
}

function minors(view) {
  const rows = view.position.minors.map((minor) => [
    h("span.named", token(ofMinor(minor.minor)), h("bdi", minor.owner ? nameOf(view, minor.owner) : "in the draft")),
    minor.cash,
    trains(minor.trains),
    minor.stationsLeft,
    minor.terrainTokens || "–",
  ]);
  return table("Minors", ["Owner", "Cash", "Trains", "Stations left", "Terrain tokens"], rows);
}

function depot({ position }, components) {
  const rows = components.trains.map(({ stops, price, supplier, supplierReceives }) => [
    [train(stops), position.unsoldTrains.includes(stops) && h("span.hint", " first sale starts a phase")],
    price,
    `${supplier} gets ${supplierReceives}`,
  ]);
  const idle = position.idleRounds > 0 && `No new train for ${counted(position.idleRounds, "operating round")}.`;
  return [table("Trains", ["Train", "Price", "Supplier"], rows), idle && h("p.hint", idle)];
}

function charters({ position }, { majors, supporters }) {
  const entry = (term, name, text) => [h("dt", term, h("span.hint", ` ${name}`)), h("dd", text)];
  const used = (id) => (position.supportersUsed.includes(id) ? " (used in this round)" : "");
  return h(
    "dl.charters",
    majors.map(({ id, name, earnsFrom }) => entry(namedToken(id), name, `Earns from ${earnsFrom}`)),
    supporters.map(({ id, name, effect }) => entry(id, name, `Supporter: ${effect}${used(id)}`)),
  );
}
