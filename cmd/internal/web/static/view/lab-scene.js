// The lab's shot in 3D, at one time.

import { above, drawBody } from "../body.js";
import { angles, clamp, distance, sub, upright } from "../geom.js";
import { rgba } from "../renderer.js";
import { colours, drawBodies, drawPellets, middle } from "./picture.js";
import { blend } from "./transport.js";

/** @import { Body, Stance } from "../body.js" */
/** @import { Vec } from "../geom.js" */
/** @import { Picture } from "./picture.js" */
/** @import { Stage } from "./stage.js" */

/** @typedef {Body & {time_us: number}} Moment Its time counts from the shot. */

/**
 * @typedef {object} Shot
 * @property {number} number
 * @property {Moment} drawn
 * @property {Moment} judged
 * @property {Moment} present
 * @property {Moment[]} track
 * @property {boolean} timed
 * @property {boolean} mismatch
 * @property {string} outcome
 * @property {number} damage_shown
 * @property {number} damage_applied
 * @property {Picture} picture
 * @property {string} sentence
 */

/** @param {number} micros */
export function signed(micros) {
  const ms = Math.round(micros / 1000);
  return `${ms < 0 ? "−" : ms > 0 ? "+" : ""}${Math.abs(ms)} ms`;
}

/** @type {(shot: Shot) => number} The yaw from the shooter to the drawn body. */
export const bearing = (shot) => angles(sub(shot.drawn.position, shot.picture.origin)).yaw;

/**
 * A point between the bodies, for the camera to look at.
 * @param {Stance[]} stances
 * @param {Shot} shot
 */
export const focusOf = (stances, shot) => middle(stances, blend(shot.drawn, shot.present, 0.35));

/**
 * @param {Stage} stage
 * @param {Stance[]} stances
 * @param {Shot} shot
 * @param {number} time
 */
export function drawShot(stage, stances, shot, time) {
  const { renderer } = stage;
  const { picture, track, drawn, judged } = shot;
  renderer.grid([drawn.position[0], 0, drawn.position[2]], 1500, 100);
  track.slice(1).forEach((to, i) => renderer.line(track[i].position, to.position, rgba(colours.present, 0.7), 2));

  /** @type {Vec} */
  const feet = [picture.origin[0], 0, picture.origin[2]];
  const shooter = { position: feet, orientation: upright(bearing(shot)), stance: 0 };
  drawBody(renderer, stances, shooter, rgba("#55637a"));

  const next = Math.max(1, track.findLastIndex((moment) => moment.time_us < time) + 1);
  const [from, to] = [track[next - 1], track[next] ?? track[next - 1]];
  const present = blend(from, to, clamp((time - from.time_us) / (to.time_us - from.time_us || 1), 0, 1));
  drawBody(renderer, stances, present, rgba(colours.present, 0.1));
  drawBodies(renderer, stances, picture);
  if (time >= 0) drawPellets(renderer, picture, 4);

  stage.label(above(stances, drawn), `Drawn ${signed(drawn.time_us)}`, colours.cited);
  if (shot.timed) {
    const same = distance(drawn.position, judged.position) < 0.5;
    const when = same ? "to the same pose" : signed(judged.time_us);
    const what = judged.time_us > 0 ? "Judged" : "Rewound"; // lead mode rewinds nothing
    stage.label(above(stances, judged), `${what} ${when}`, colours.judged);
  }
  stage.label(above(stances, present), `Present ${signed(time)}`, colours.present);
  stage.label(above(stances, shooter), "Shooter", colours.present);
}
