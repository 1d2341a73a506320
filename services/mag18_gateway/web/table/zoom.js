// Zooming and panning an SVG element: by wheel, drag, pinch, buttons and keys.
import { h } from "../lib/dom.js";

const MOST = 5;
const STEP = 1.4;
const DRAG_PIXELS = 6;
const TAPPABLE_PIXELS_A_UNIT = 0.5;
const APPROACH_MARGIN = 240;
const ARROWS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export class Zoom {
  #sheet;
  #whole;
  #scale = 1;
  #centre = { x: 0, y: 0 };
  #pointers = new Map();

  constructor(sheet) {
    this.#sheet = sheet;
    const control = (sign, label, factor) => h("button", { "aria-label": label, onclick: () => this.#zoom(factor) }, sign);
    const controls = [control("+", "Zoom in", STEP), control("−", "Zoom out", 1 / STEP), control("Fit", "Fit the map", 1 / MOST)];
    this.buttons = h("div.zoom", controls);
    sheet.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    sheet.addEventListener("keydown", (event) => this.#onKey(event));
    sheet.addEventListener("pointerdown", (event) => this.#pointers.set(event.pointerId, event));
    sheet.addEventListener("pointermove", (event) => this.#onMove(event));
    for (const end of ["pointerup", "pointercancel", "pointerleave"]) {
      sheet.addEventListener(end, (event) => this.#pointers.delete(event.pointerId));
    }
  }

  /** Say how far the drawing reaches. */
  cover({ x, y, width, height }) {
    this.#whole = { x, y, width, height };
    this.#apply();
  }

  /** If the whole drawing is too small to tap, show just these points. */
  approach(points) {
    if (!points.length || this.#pixelsAUnit / this.#scale >= TAPPABLE_PIXELS_A_UNIT) return;
    const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const { width, height } = this.#whole;
    this.#scale = Math.min(width / (right - left + APPROACH_MARGIN), height / (bottom - top + APPROACH_MARGIN), 3);
    this.#centre = { x: (left + right) / 2, y: (top + bottom) / 2 };
    this.#apply();
  }

  get #pixelsAUnit() {
    return this.#sheet.getScreenCTM().a;
  }

  /** What lies under the `pointer` stays there. */
  #zoom(factor, pointer) {
    const toDrawing = this.#sheet.getScreenCTM().inverse();
    const { x, y } = pointer ? new DOMPoint(pointer.clientX, pointer.clientY).matrixTransform(toDrawing) : this.#centre;
    const scale = clamp(this.#scale * factor, 1, MOST);
    const shrink = this.#scale / scale;
    this.#centre = { x: x + (this.#centre.x - x) * shrink, y: y + (this.#centre.y - y) * shrink };
    this.#scale = scale;
    this.#apply();
  }

  #pan(right, down) {
    this.#centre = { x: this.#centre.x - right / this.#pixelsAUnit, y: this.#centre.y - down / this.#pixelsAUnit };
    this.#apply();
  }

  #apply() {
    const whole = this.#whole;
    this.#scale = Math.max(this.#scale, 1);
    const [width, height] = [whole.width / this.#scale, whole.height / this.#scale];
    const x = clamp(this.#centre.x - width / 2, whole.x, whole.x + whole.width - width);
    const y = clamp(this.#centre.y - height / 2, whole.y, whole.y + whole.height - height);
    this.#centre = { x: x + width / 2, y: y + height / 2 };
    this.#sheet.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
    this.#sheet.classList.toggle("zoomed", this.#scale > 1);
  }

  #onWheel(event) {
    event.preventDefault();
    this.#zoom(STEP ** (-clamp(event.deltaY, -100, 100) / 150), event);
  }

  #onKey(event) {
    const factor = { "+": STEP, "=": STEP, "-": 1 / STEP }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(factor || ARROWS[event.key])) return;
    event.preventDefault();
    if (factor) this.#zoom(factor);
    else this.#pan(...ARROWS[event.key]);
  }

  #onMove(event) {
    const { pointerId } = event;
    const before = this.#pointers.get(pointerId);
    const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    if (!before || (!this.#sheet.hasPointerCapture(pointerId) && apart(before, event) < DRAG_PIXELS)) return;
    this.#sheet.setPointerCapture(pointerId); // The drag then ends in no click on a hex.
    this.#pointers.set(pointerId, event);
    const other = [...this.#pointers.values()].find((each) => each.pointerId !== pointerId);
    if (other) this.#zoom(apart(event, other) / apart(before, other) || 1, other);
    else this.#pan(event.clientX - before.clientX, event.clientY - before.clientY);
  }
}
