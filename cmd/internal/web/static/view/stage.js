// A canvas with a camera that orbits, and labels. It draws only when something has changed.

import { Lens } from "../camera.js";
import { element } from "../dom.js";
import { along, clamp, direction, distance as between } from "../geom.js";
import { Renderer } from "../renderer.js";

/** @import { Vec } from "../geom.js" */

/** @typedef {{focus: Vec, yaw: number, pitch: number, distance: number}} Orbit */

const turn = 0.006; // radians for each pixel of a drag
const labelHeight = 23;
const fov = 0.7;
const rim = 24; // pixels kept clear round what is framed

export class Stage {
  /** @type {Orbit} */
  orbit = { focus: [0, 0, 0], yaw: 0, pitch: -0.5, distance: 1000 };
  /** @type {{point: Vec, label: HTMLElement}[]} */
  #labels = [];
  #layer = element("div", "labels");
  #due = false;
  #draw;
  #canvas;
  /** Frames again what was last framed, until the user takes the camera. */
  #refit = () => {};

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} draw Gives the renderer the shapes of a frame, and this the labels.
   */
  constructor(canvas, draw) {
    this.renderer = new Renderer(canvas);
    this.#draw = draw;
    this.#canvas = canvas;
    canvas.after(this.#layer);
    const resized = new ResizeObserver(() => {
      this.#refit();
      this.redraw();
    });
    for (const part of [canvas, ...document.querySelectorAll("main header")]) resized.observe(part);
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener("pointermove", (event) => {
      if (event.buttons) this.#drag(event.movementX, event.movementY, event.shiftKey || event.buttons !== 1);
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.#refit = () => {};
      this.orbit.distance = clamp(this.orbit.distance * Math.exp(clamp(event.deltaY / 600, -0.3, 0.3)), 0.01, 1e9);
      this.redraw();
    }, { passive: false });
  }

  /**
   * Backs the camera away from an orbit until some points are in the picture, clear of the heading and the legend.
   * @param {Orbit} nearest
   * @param {Vec[]} points
   */
  frame(nearest, points) {
    const { focus, yaw, pitch } = nearest;
    const step = Math.max(nearest.distance, ...points.map((point) => between(point, focus))) / 20;
    this.#refit = () => {
      const { width, height, left, top } = this.#canvas.getBoundingClientRect();
      const heading = document.querySelector("main header")?.getBoundingClientRect();
      const legend = document.querySelector("#legend")?.getBoundingClientRect();
      const ceiling = Math.min(height / 2, (heading?.height ?? 0) + 3 * labelHeight + rim);
      /** @type {(at: {x: number, y: number} | null) => boolean} */
      const clear = (at) => !!at && at.x > rim && at.x < width - rim && at.y > ceiling && at.y < height - 2 * rim &&
        !(legend && left + at.x < legend.right + rim && top + at.y > legend.top - rim);
      const { up, forward, focal } = new Lens({ eye: focus, yaw, pitch, fov }, width, height || 1);
      for (let i = 0; i < 300; i++) { // a tiny window may have no clear place
        const distance = nearest.distance + i * step;
        const raised = along(focus, up, ((ceiling / 2 - 2 * rim) * distance) / focal);
        this.orbit = { focus: raised, yaw, pitch, distance };
        const camera = { eye: along(raised, forward, -distance), yaw, pitch, fov, near: distance / 50 };
        const lens = new Lens(camera, width, height);
        if (points.every((point) => clear(lens.project(point)))) break;
      }
    };
    this.#refit();
    this.redraw();
  }

  redraw() {
    if (this.#due) return;
    this.#due = true;
    requestAnimationFrame(() => {
      this.#due = false;
      const { focus, yaw, pitch, distance } = this.orbit;
      const eye = along(focus, direction(yaw, pitch), -distance);
      this.#labels = [];
      this.renderer.begin({ eye, yaw, pitch, fov, near: distance / 50 });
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
    this.#refit = () => {};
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
