// The play button and the slider that scrubs time. Times are microseconds.

import { byId } from "../dom.js";
import { clamp, lerp, lerpQuat } from "../geom.js";

/** @import { Body } from "../body.js" */

export class Transport {
  time = 0;
  /** Seconds shown in each real one. */
  speed = 1;
  #slider = byId("time", HTMLInputElement);
  #button = byId("play", HTMLButtonElement);
  #frame = 0;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
    this.#slider.addEventListener("input", () => this.seek(this.#slider.valueAsNumber));
    this.#button.addEventListener("click", () => (this.#frame ? this.pause() : this.play()));
  }

  /** @type {(from: number, to: number) => void} */
  span = (from, to) => void Object.assign(this.#slider, { min: from, max: to });

  /** @param {number} time */
  seek(time) {
    this.pause();
    this.#set(time);
  }

  play(until = Number(this.#slider.max)) {
    this.pause();
    if (this.time >= until) this.#set(-Infinity);
    let last = performance.now();
    const step = () => {
      const now = performance.now();
      this.#set(Math.min(until, this.time + (now - last) * 1000 * this.speed));
      last = now;
      if (this.time < until) this.#frame = requestAnimationFrame(step);
      else this.pause();
    };
    this.#frame = requestAnimationFrame(step);
    this.#button.textContent = "Pause";
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#button.textContent = "Play";
  }

  /** @param {number} time */
  #set(time) {
    this.time = clamp(time, Number(this.#slider.min), Number(this.#slider.max));
    this.#slider.valueAsNumber = this.time;
    this.#changed();
  }
}

/** @type {(from: Body, to: Body, share: number) => Body} */
export const blend = (from, to, share) => ({
  position: lerp(from.position, to.position, share),
  orientation: lerpQuat(from.orientation, to.orientation, share),
  stance: from.stance,
  kind: from.kind,
  hurtboxes: from.hurtboxes?.map((ends, part) => {
    const next = from.stance === to.stance ? to.hurtboxes?.[part] : undefined;
    return next ? ends.map((end, i) => lerp(end, next[i], share)) : ends;
  }),
});
