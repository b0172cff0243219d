// Damage numbers. Each appears with its hit, and changes when the authority answers.

import { element } from "../dom.js";
import { write } from "./text.js";

/** @import {Answer} from './answers.js' */
/** @import {Vec} from './types.js' */

/** How long, in ms, a number stays after its answer. Bad news takes longer to read. */
const [GOOD_STAY, BAD_STAY] = [1100, 2200];
const FADE = 300;
const MAX_SHOWN = 24;
/** In pixels. Successive hits take turns in the lanes, so that a burst can be read. */
const [RISE_PER_SECOND, LANE_WIDTH] = [90, 80];
const LANES = [1, -1, 2, -2];

export class Numbers {
  #layer;
  /** @type {Map<Answer, {node: HTMLElement, lane: number}>} */
  #shown = new Map();

  /** @param {HTMLElement} layer */
  constructor(layer) {
    this.#layer = layer;
  }

  /**
   * @param {Answer[]} answers
   * @param {(feet: Vec) => {x: number, y: number} | null} project Gives a body's pixel, unless it is behind the eye.
   * @param {number} now
   */
  draw(answers, project, now) {
    const live = answers.filter((a) => timeLeft(a, now) > 0).slice(-MAX_SHOWN);
    for (const [answer, { node }] of this.#shown) {
      if (live.includes(answer)) continue;
      node.remove();
      this.#shown.delete(answer);
    }
    for (const answer of live) {
      const { node, lane } = this.#shown.get(answer) ?? this.#add(answer);
      const [figure, note] = words(answer);
      write(node.children[0], figure);
      write(node.children[1], note);
      node.className = `number ${answer.state}`;
      const pixel = project(answer.position);
      node.style.opacity = String(pixel ? Math.min(1, timeLeft(answer, now) / FADE) : 0);
      if (!pixel) continue;
      const x = pixel.x + lane * LANE_WIDTH;
      const y = pixel.y - ((now - answer.madeAt) / 1000) * RISE_PER_SECOND;
      node.style.transform = `translate(${x}px, ${y}px) translate(-50%, -50%)`;
    }
  }

  /** @param {Answer} answer */
  #add(answer) {
    const node = this.#layer.appendChild(element("div", ""));
    node.append(element("b", ""), element("small", ""));
    const last = [...this.#shown.values()].at(-1)?.lane ?? 0;
    const shown = { node, lane: LANES[(LANES.indexOf(last) + 1) % LANES.length] };
    this.#shown.set(answer, shown);
    return shown;
  }
}

/** @type {(answer: Answer, now: number) => number} */
function timeLeft({ state, changedAt }, now) {
  if (state === "waiting") return Infinity;
  return changedAt + (["confirmed", "blocked", "dead"].includes(state) ? GOOD_STAY : BAD_STAY) - now;
}

/** @param {Answer} answer */
function words({ state, hit, verdict }) {
  const [seen, applied] = [hit, verdict].map((x) => `${x?.heals ? "+" : ""}${Math.round(x?.damage ?? 0)}`);
  // The reason `mode` only says that the authority judged for itself.
  const reason = verdict?.reason === "mode" ? "" : verdict?.reason;
  return {
    waiting: [seen, ""],
    confirmed: [seen, "confirmed"],
    changed: [`${seen}→${applied}`, reason || "applied"],
    refused: [seen, reason || "refused"],
    unanswered: [seen, "no answer"],
    unseen: [`0→${applied}`, "unseen hit"],
    blocked: ["0", "blocked"],
    dead: [seen, "already dead"],
  }[state];
}
