// The shot as seen from the muzzle, where every pellet is a dot.

import { above } from "../body.js";
import { element } from "../dom.js";
import { add, angles, clamp, distance, dot, sub, unit } from "../geom.js";
import { Renderer } from "../renderer.js";
import { drawBodies, fateOf, middle } from "./picture.js";

/** @import { Stance } from "../body.js" */
/** @import { Picture } from "./picture.js" */

export class Sights {
  #dots = element("div", "labels");
  #draw = () => {};
  #renderer;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#renderer = new Renderer(canvas);
    canvas.after(this.#dots);
    new ResizeObserver(() => this.#draw()).observe(canvas);
  }

  /**
   * @param {Stance[]} stances
   * @param {Picture} picture It must have a pellet.
   */
  show(stances, picture) {
    const { origin, pellets } = picture;
    const bodies = [picture.cited, picture.judged].filter((body) => body !== null);
    const ends = pellets.map((pellet) => pellet.end);
    const centres = bodies.length ? bodies.map((body) => middle(stances, body)) : ends;
    const aim = unit(centres.map((point) => unit(sub(point, origin))).reduce(add));
    const points = [...ends, ...bodies.flatMap((body) => [body.position, above(stances, body)])];
    const widest = Math.acos(Math.min(1, ...points.map((point) => dot(aim, unit(sub(point, origin))))));
    const near = Math.min(...centres.map((point) => distance(point, origin))) / 10;
    this.#draw = () => {
      this.#renderer.begin({ eye: origin, ...angles(aim), fov: clamp(2.3 * widest, 0.01, 2.2), near });
      drawBodies(this.#renderer, stances, picture);
      this.#renderer.end();
      this.#dots.replaceChildren(...pellets.flatMap((pellet, i) => {
        const at = this.#renderer.project(pellet.end);
        if (!at) return [];
        const mark = element("span", "dot", String(i + 1));
        mark.classList.toggle("walled", pellet.walled && !pellet.applied);
        Object.assign(mark.style, { left: `${at.x}px`, top: `${at.y}px`, background: fateOf(pellet).colour });
        return [mark];
      }));
    };
    this.#draw();
  }
}
