// The claims over time, with a lane for each player and for each kind of added body that made any.

import { byId, element } from "../dom.js";
import { colourOf } from "./match-types.js";

/** @import { ClaimList } from "./match-claims.js" */
/** @import { Claim, Match } from "./match-types.js" */

const lane = 16; // pixels, as in match.css
const margin = 8; // a slider's thumb stops this far short of each end
const reach = 8; // how near to a claim a click must be

export class Timeline {
  #canvas = byId("timeline", HTMLCanvasElement);
  #match;
  #list;
  #lanes;

  /**
   * @param {Match} match
   * @param {ClaimList} list
   * @param {(claim: Claim) => void} choose
   * @param {(time: number) => void} seek
   */
  constructor(match, list, choose, seek) {
    const players = match.members.filter((member) => member.role === "player");
    this.#match = match;
    this.#list = list;
    const shooters = new Set(match.claims.map((claim) => claim.shooter));
    const armed = match.bodies.filter((body) => shooters.has(body.id));
    const kinds = [...new Set(armed.map((body) => body.kind))];
    this.#lanes = new Map(players.map((member, i) => [member.id, i]));
    for (const body of armed) this.#lanes.set(body.id, players.length + kinds.indexOf(body.kind));
    const names = [...players.map((member) => member.name), ...kinds];
    byId("names", HTMLElement).append(...names.map((name) => element("span", "", name)));
    new ResizeObserver(() => this.draw()).observe(this.#canvas);
    this.#canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      /** @type {(claim: Claim) => number} */
      const gap = (claim) => Math.abs(this.#x(claim.at_us) - offsetX);
      const near = list.passing.filter((c) => this.#lanes.get(c.shooter) === Math.floor(offsetY / lane));
      const nearest = near.filter((c) => gap(c) <= reach).sort((a, b) => gap(a) - gap(b))[0];
      if (nearest) choose(nearest);
      else seek((match.duration_us * (offsetX - margin)) / (this.#canvas.clientWidth - 2 * margin));
    });
  }

  draw() {
    const canvas = this.#canvas;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const pen = canvas.getContext("2d");
    if (!pen) return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.fillStyle = "#11151c";
    for (const i of new Set(this.#lanes.values())) pen.fillRect(0, i * lane + 1, canvas.clientWidth, lane - 2);
    /** @type {(claim: Claim, colour: string, grown: number) => void} */
    const tick = (claim, colour, grown) => {
      const top = (this.#lanes.get(claim.shooter) ?? -1) * lane + 3;
      pen.fillStyle = colour;
      pen.fillRect(Math.round(this.#x(claim.at_us)) - 1 - grown, top - grown, 2 + 2 * grown, lane - 6 + 2 * grown);
    };
    const { passing, chosen } = this.#list;
    for (const accepted of [true, false]) { // the rare outcomes go on top
      for (const claim of passing) if ((claim.outcome === "accepted") === accepted) tick(claim, colourOf(claim), 0);
    }
    if (chosen) {
      tick(chosen, "#ffffff", 3);
      tick(chosen, colourOf(chosen), 1);
    }
  }

  /** @param {number} time */
  #x(time) {
    return margin + (time / (this.#match.duration_us || 1)) * (this.#canvas.width / devicePixelRatio - 2 * margin);
  }
}
