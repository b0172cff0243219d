// Draws a body as the hurtboxes that it is judged by.

import { add, rotate } from "./geom.js";

/** @import { Quat, Vec } from "./geom.js" */
/** @import { Colour, Renderer } from "./renderer.js" */

/** @typedef {{name: string, a: Vec, b: Vec, radius: number, head: boolean}} Part */
/** @typedef {{name: string, muzzle: Vec, parts: Part[]}} Stance As web.Stances gives them. */
/** @typedef {{position: Vec, orientation: Quat, stance: number}} Body */

/** @type {(body: Body, point: Vec) => Vec} Turns a point of a stance into a point of the world. */
export const place = (body, point) => add(body.position, rotate(body.orientation, point));

/** @type {(stances: Stance[], body: Body) => Stance} An index that the rules lack gives the first. */
export const stanceOf = (stances, body) => stances[body.stance] ?? stances[0];

/**
 * @param {Renderer} renderer
 * @param {Stance[]} stances
 * @param {Body} body
 * @param {Colour} colour
 */
export function drawBody(renderer, stances, body, colour) {
  const parts = stanceOf(stances, body).parts;
  renderer.capsules(parts.map((p) => ({ a: place(body, p.a), b: place(body, p.b), radius: p.radius })), colour);
}

/**
 * The point above a body's position that is level with its top, for a label.
 * @param {Stance[]} stances
 * @param {Body} body
 * @returns {Vec}
 */
export function above(stances, body) {
  const tops = stanceOf(stances, body).parts.map((p) => Math.max(place(body, p.a)[1], place(body, p.b)[1]) + p.radius);
  return [body.position[0], Math.max(body.position[1], ...tops), body.position[2]];
}
