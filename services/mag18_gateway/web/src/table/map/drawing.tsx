// The server's SVG, and what the page may ask of it. docs/browser.md lists the parts that a client can rely on.
import { useLayoutEffect, useRef } from "preact/hooks";
import { stationId } from "../tokens";

export function parseSvg(text: string): SVGSVGElement {
  return new DOMParser().parseFromString(text, "image/svg+xml").documentElement as Element as SVGSVGElement;
}

/** A document's content, at its own coordinates and with its own fonts. */
export function Inlaid({ svg, role }: { svg: string; role?: "img" }) {
  const group = useRef<SVGGElement>(null);
  useLayoutEffect(() => {
    const root = parseSvg(svg);
    for (const { name, value } of root.attributes) {
      if (name !== "xmlns" && name !== "viewBox") group.current?.setAttribute(name, value);
    }
    group.current?.replaceChildren(...root.children);
  }, [svg]);
  return <g ref={group} role={role} />;
}

export class Drawing {
  readonly #root: SVGSVGElement;

  constructor(readonly svg: string) {
    this.#root = parseSvg(svg);
  }

  get extent(): DOMRect {
    return this.#root.viewBox.baseVal;
  }

  centre(hex: string): { x: number; y: number } {
    const { e = 0, f = 0 } = this.#hex(hex)?.transform.baseVal.getItem(0).matrix ?? {};
    return { x: e, y: f };
  }

  /** The transform that leads to a hex, or to a city on it. */
  place(hex: string, city?: number): string {
    const parts = [this.#hex(hex), this.#hex(hex)?.querySelector(`[data-stop="${city}"]`)];
    return parts.map((part) => part?.getAttribute("transform") ?? "").join(" ");
  }

  outline(hex: string): string {
    return this.#hex(hex)?.querySelector("polygon")?.getAttribute("points") ?? "";
  }

  stops(hex: string): number {
    return this.#hex(hex)?.querySelectorAll("[data-stop]").length ?? 0;
  }

  /** The hexes to which track leads on from `hex`, for a train that came `from` another, if it did. */
  onward(hex: string, from?: string): string[] {
    const joins = (this.#hex(hex)?.getAttribute("data-joins")?.split(" ") ?? []).map((join) => join.split(","));
    const reached = joins.filter((join) => !from || join.includes(from)).flat();
    return [...new Set(reached)].filter((other) => other !== from);
  }

  colourOf(company: string): string | undefined {
    return this.#root.querySelector(`#${stationId(company)} circle`)?.getAttribute("fill") ?? undefined;
  }

  #hex(id: string): SVGGElement | null {
    return this.#root.querySelector(`[data-hex="${id}"]`);
  }
}
