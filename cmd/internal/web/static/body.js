// Draws a body as the hurtboxes that it is judged by.

import { add, between, length, multiply, rotate, scale, sub, unit } from "./geom.js";

/** @import { Quat, Vec } from "./geom.js" */
/** @import { Colour, Renderer, Solid } from "./renderer.js" */

/** @typedef {{name: string, a: Vec, b: Vec, radius: number, size?: Vec, head: boolean}} Part With a size, a box. */
/** @typedef {{name: string, kind?: string, muzzle: Vec, parts: Part[]}} Stance As web.Stances gives them. */

/**
 * @typedef {object} Body
 * @property {Vec} position
 * @property {Quat} orientation
 * @property {number} stance Among those of its kind.
 * @property {string} [kind] Absent or empty for a member's own.
 * @property {Vec[][]} [hurtboxes] The two ends of each part, already fitted to the rules. Without them parts rest.
 */

/** @type {(body: Body, point: Vec) => Vec} Turns a point of a stance into a point of the world. */
export const place = (body, point) => add(body.position, rotate(body.orientation, point));

/**
 * An index that the kind lacks gives its first stance, and a kind that the rules lack gives a player's.
 * @type {(stances: Stance[], body: Body) => Stance}
 */
export function stanceOf(stances, body) {
  const own = stances.filter((stance) => (stance.kind ?? "") === (body.kind ?? ""));
  return own[body.stance] ?? own[0] ?? stances[0];
}

/**
 * A body's parts in the world, as claim.Body.Solid places them.
 * @param {Stance[]} stances
 * @param {Body} body
 * @returns {Solid[]}
 */
export function solids(stances, body) {
  const { parts } = stanceOf(stances, body);
  const animated = body.hurtboxes?.length === parts.length ? body.hurtboxes : undefined;
  return parts.map((part, i) => {
    const [a, b] = animated?.[i] ?? [part.a, part.b];
    const ends = { a: place(body, a), b: place(body, b) };
    if (!part.size || !length(part.size)) return { ...ends, radius: part.radius };
    const swing = between(unit(sub(part.b, part.a)), unit(sub(b, a)));
    return { ...ends, radius: 0, box: { half: scale(part.size, 0.5), turn: multiply(body.orientation, swing) } };
  });
}

/**
 * @param {Renderer} renderer
 * @param {Stance[]} stances
 * @param {Body} body
 * @param {Colour} colour
 */
export function drawBody(renderer, stances, body, colour) {
  renderer.capsules(solids(stances, body), colour);
}

/** @type {(solid: Solid) => number} */
function top({ a, b, radius, box }) {
  if (!box) return Math.max(a[1], b[1]) + radius;
  const [x, y, z] = box.half;
  /** @type {Vec[]} */
  const edges = [[x, 0, 0], [0, y, 0], [0, 0, z]];
  return edges.reduce((height, edge) => height + Math.abs(rotate(box.turn, edge)[1]), (a[1] + b[1]) / 2);
}

/**
 * The point above a body's position that is level with its top, for a label.
 * @param {Stance[]} stances
 * @param {Body} body
 * @returns {Vec}
 */
export function above(stances, body) {
  return [body.position[0], Math.max(body.position[1], ...solids(stances, body).map(top)), body.position[2]];
}
