// A canvas with a camera that orbits, and labels. It draws only when something has changed.

import { element } from "../dom.js";
import { along, clamp, direction } from "../geom.js";
import { Renderer } from "../renderer.js";

/** @import { Vec } from "../geom.js" */

/** @typedef {{focus: Vec, yaw: number, pitch: number, distance: number}} Orbit */

const turn = 0.006; // radians for each pixel of a drag
const labelHeight = 23;

export class Stage {
  /** @type {Orbit} */
  orbit = { focus: [0, 0, 0], yaw: 0, pitch: -0.5, distance: 1000 };
  /** @type {{point: Vec, label: HTMLElement}[]} */
  #labels = [];
  #layer = element("div", "labels");
  #due = false;
  #draw;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} draw Gives the renderer the shapes of a frame, and this the labels.
   */
  constructor(canvas, draw) {
    this.renderer = new Renderer(canvas);
    this.#draw = draw;
    canvas.after(this.#layer);
    new ResizeObserver(() => this.redraw()).observe(canvas);
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener("pointermove", (event) => {
      if (event.buttons) this.#drag(event.movementX, event.movementY, event.shiftKey || event.buttons !== 1);
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.orbit.distance = clamp(this.orbit.distance * Math.exp(clamp(event.deltaY / 600, -0.3, 0.3)), 0.01, 1e9);
      this.redraw();
    }, { passive: false });
  }

  redraw() {
    if (this.#due) return;
    this.#due = true;
    requestAnimationFrame(() => {
      this.#due = false;
      const { focus, yaw, pitch, distance } = this.orbit;
      const eye = along(focus, direction(yaw, pitch), -distance);
      this.#labels = [];
      this.renderer.begin({ eye, yaw, pitch, fov: 0.7, near: distance / 50 });
      this.#draw();
      this.renderer.end();
      this.#placeLabels();
    });
  }

  /**
   * Puts text above a point, for this frame. One that would cover an earlier one goes above it.
   * @param {Vec} point
   * @param {string} text
   * @param {string} colour
   */
  label(point, text, colour) {
    const label = element("span", "label", text);
    label.style.color = colour;
    this.#labels.push({ point, label });
  }

  #placeLabels() {
    this.#layer.replaceChildren(...this.#labels.map(({ label }) => label).reverse()); // stalks go behind
    const widths = this.#labels.map(({ label }) => label.offsetWidth);
    /** @type {{x: number, y: number, width: number}[]} */
    const taken = [];
    this.#labels.forEach(({ point, label }, i) => {
      const at = this.renderer.project(point);
      label.hidden = !at;
      if (!at) return;
      const box = { x: at.x, y: at.y - 12, width: widths[i] };
      /** @type {(other: typeof box) => boolean} */
      const covers = (other) =>
        Math.abs(other.x - box.x) < (other.width + box.width) / 2 && Math.abs(other.y - box.y) < labelHeight - 1;
      for (let other; (other = taken.find(covers)); ) box.y = other.y - labelHeight;
      taken.push(box);
      Object.assign(label.style, { left: `${box.x}px`, top: `${box.y}px` });
      label.style.setProperty("--stalk", `${at.y - box.y}px`);
    });
  }

  /**
   * @param {number} right
   * @param {number} down
   * @param {boolean} pan
   */
  #drag(right, down, pan) {
    const { orbit } = this;
    if (pan) {
      const { lens } = this.renderer;
      const step = orbit.distance / lens.focal;
      orbit.focus = along(along(orbit.focus, lens.right, -right * step), lens.up, down * step);
    } else {
      orbit.yaw -= right * turn;
      orbit.pitch = clamp(orbit.pitch - down * turn, -1.55, 0.3);
    }
    this.redraw();
  }
}
