// Small signs that stand beside names. A company's is the station that the map draws for it.
import { h, svg } from "../lib/dom.js";

export const ofMinor = (number) => `minor ${number}`;
export const stationId = (company) => `station-${company.replace(/\W/g, "-")}`;

export function token(company) {
  const station = svg("use", { href: `#${stationId(company)}` });
  return svg("svg.token", { viewBox: "-12 -12 24 24", role: "img" }, svg("title", company), station);
}

/** A major's token, with its id spelt out. */
export const namedToken = (major) => h("span.named", h("span", { "aria-hidden": true }, token(major)), major);

export const train = (stops) => h("span.train", { role: "img", "aria-label": `${stops}-train` }, stops);
export const trains = (all) => (all.length ? all.map(train) : "none");
