// The stock market: a row of prices, with each major's token on its own.
import { h } from "../lib/dom.js";
import { token } from "./tokens.js";

export function market({ position }, components) {
  return components.market.map((price) => {
    const here = position?.majors.filter((major) => major.price === price) ?? [];
    return h(here.length ? "li.held" : "li", h("span", price), h("div", here.map(({ major }) => token(major))));
  });
}
