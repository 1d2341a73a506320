// Zooming and panning an SVG element: by wheel, drag, pinch and keys.
export const MAX_ZOOM = 5;
export const ZOOM_STEP = 1.4;
const DRAG_PIXELS = 6;
const TAPPABLE_PIXELS_A_UNIT = 0.45;
const APPROACH_MARGIN = 240;
const REVEAL_MARGIN = 60;
const FACTORS: Record<string, number> = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP };
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [60, 0],
  ArrowRight: [-60, 0],
  ArrowUp: [0, 60],
  ArrowDown: [0, -60],
};

interface Point {
  x: number;
  y: number;
}

const clamp = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);
const apart = (a: PointerEvent, b: PointerEvent) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

export class Zoom {
  #scale = 1;
  #centre: Point = { x: 0, y: 0 };
  readonly #pointers = new Map<number, PointerEvent>();

  /** `whole` is how far the drawing reaches. */
  constructor(
    private readonly sheet: SVGSVGElement,
    private readonly whole: DOMRect,
  ) {
    sheet.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    sheet.addEventListener("keydown", (event) => this.#onKey(event));
    sheet.addEventListener("pointerdown", (event) => this.#pointers.set(event.pointerId, event));
    sheet.addEventListener("pointermove", (event) => this.#onMove(event));
    for (const end of ["pointerup", "pointercancel", "pointerleave"] as const) {
      sheet.addEventListener(end, (event) => this.#pointers.delete(event.pointerId));
    }
    this.#apply();
  }

  /** What lies under the `pointer` stays there. */
  by(factor: number, pointer?: MouseEvent): void {
    const toDrawing = this.sheet.getScreenCTM()?.inverse();
    const { x, y } = pointer ? new DOMPoint(pointer.clientX, pointer.clientY).matrixTransform(toDrawing) : this.#centre;
    const scale = clamp(this.#scale * factor, 1, MAX_ZOOM);
    const shrink = this.#scale / scale;
    this.#centre = { x: x + (this.#centre.x - x) * shrink, y: y + (this.#centre.y - y) * shrink };
    this.#scale = scale;
    this.#apply();
  }

  /** If the whole drawing is too small to tap, shows just these points. Those `toTap` stay big, though some may not fit. */
  approach(points: Point[], toTap: boolean): void {
    const tappable = (TAPPABLE_PIXELS_A_UNIT * this.#scale) / this.#pixelsAUnit;
    if (!points.length || tappable <= 1) return;
    const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const { width, height } = this.whole;
    const fitting = Math.min(width / (right - left + APPROACH_MARGIN), height / (bottom - top + APPROACH_MARGIN));
    this.#scale = clamp(fitting, toTap ? tappable : 1, 3);
    const middle = { x: (left + right) / 2, y: (top + bottom) / 2 };
    const distance = ({ x, y }: Point) => Math.hypot(x - middle.x, y - middle.y);
    this.#centre = middle;
    this.reveal(points.reduce((nearest, point) => (distance(point) < distance(nearest) ? point : nearest)));
  }

  /** Pans no further than it takes to show a point and what is around it. */
  reveal({ x, y }: Point): void {
    const reach = (extent: number) => extent / this.#scale / 2 - REVEAL_MARGIN;
    const [across, down] = [reach(this.whole.width), reach(this.whole.height)];
    this.#centre = { x: clamp(this.#centre.x, x - across, x + across), y: clamp(this.#centre.y, y - down, y + down) };
    this.#apply();
  }

  get #pixelsAUnit(): number {
    return this.sheet.getScreenCTM()?.a ?? 1;
  }

  #pan(right: number, down: number): void {
    this.#centre = { x: this.#centre.x - right / this.#pixelsAUnit, y: this.#centre.y - down / this.#pixelsAUnit };
    this.#apply();
  }

  #apply(): void {
    const { whole } = this;
    const [width, height] = [whole.width / this.#scale, whole.height / this.#scale];
    const x = clamp(this.#centre.x - width / 2, whole.x, whole.x + whole.width - width);
    const y = clamp(this.#centre.y - height / 2, whole.y, whole.y + whole.height - height);
    this.#centre = { x: x + width / 2, y: y + height / 2 };
    this.sheet.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
    this.sheet.classList.toggle("zoomed", this.#scale > 1);
  }

  #onWheel(event: WheelEvent): void {
    event.preventDefault();
    this.by(ZOOM_STEP ** (-clamp(event.deltaY, -100, 100) / 150), event);
  }

  #onKey(event: KeyboardEvent): void {
    const [factor, arrow] = [FACTORS[event.key], ARROWS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey || !(factor || arrow)) return;
    event.preventDefault();
    if (factor) this.by(factor);
    if (arrow) this.#pan(...arrow);
  }

  #onMove(event: PointerEvent): void {
    const { pointerId } = event;
    const before = this.#pointers.get(pointerId);
    if (!before || (!this.sheet.hasPointerCapture(pointerId) && apart(before, event) < DRAG_PIXELS)) return;
    this.sheet.setPointerCapture(pointerId); // The drag then ends in no click on a hex.
    this.#pointers.set(pointerId, event);
    const other = [...this.#pointers.values()].find((each) => each.pointerId !== pointerId);
    if (other) this.by(apart(event, other) / apart(before, other) || 1, other);
    else this.#pan(event.clientX - before.clientX, event.clientY - before.clientY);
  }
}
