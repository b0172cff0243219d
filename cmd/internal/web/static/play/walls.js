// The level as something to walk into. It judges no shot: it only stops the body, and ends a tracer.

import { add, cross, dot, scale, sub } from "../geom.js";

/** @import {Vec} from './types.js' */
/** @typedef {{lo: Vec, hi: Vec, from: number, to: number, halves: Box[] | null}} Box Round a run of triangles. */

const LEAF = 8;

export class Walls {
  #corners;
  #order;
  #root;

  /**
   * @param {Float32Array} corners Nine numbers for each triangle.
   * @param {Vec[]} spawns
   */
  constructor(corners, spawns) {
    this.#corners = corners;
    this.#order = Uint32Array.from({ length: corners.length / 9 }, (_, i) => i);
    this.#root = this.#box(0, this.#order.length);
    this.lowest = corners.length > 0 ? this.#root.lo[1] : 0;
    /** Whether bodies walk on a plane at the lowest point, as the bots do where there is no floor. */
    this.floorless = spawns.some((feet) => this.trace(feet, [0, -1, 0], Infinity) === Infinity);
  }

  /**
   * @param {Vec} origin
   * @param {Vec} direction Of length 1.
   * @param {number} limit
   * @returns {number} The distance to the first triangle, or the limit.
   */
  trace(origin, direction, limit) {
    let nearest = limit;
    this.#visit(
      this.#root,
      (box) => crosses(box, origin, direction, nearest),
      (a, b, c) => {
        nearest = Math.min(nearest, rayToTriangle(origin, direction, a, b, c));
      },
    );
    return nearest;
  }

  /**
   * @param {Vec} centre
   * @param {number} radius
   * @returns {Vec | null} The nearest point of the level within a sphere.
   */
  touch(centre, radius) {
    /** @type {Vec | null} */
    let nearest = null;
    let least = radius;
    /** @param {Box} box */
    const near = ({ lo, hi }) => centre.every((x, k) => x + least >= lo[k] && x - least <= hi[k]);
    this.#visit(this.#root, near, (a, b, c) => {
      for (const point of candidates(centre, a, b, c)) {
        const distance = Math.hypot(...sub(point, centre));
        if (distance < least) [nearest, least] = [point, distance];
      }
    });
    return nearest;
  }

  /**
   * @param {Box} box
   * @param {(box: Box) => boolean} wanted
   * @param {(a: Vec, b: Vec, c: Vec) => void} each
   */
  #visit(box, wanted, each) {
    if (!wanted(box)) return;
    // Boxes are split when first entered, so a large level costs only where it is played.
    box.halves ??= this.#split(box);
    for (const half of box.halves) this.#visit(half, wanted, each);
    if (box.halves.length > 0) return;
    const v = this.#corners;
    for (let i = box.from; i < box.to; i++) {
      const at = 9 * this.#order[i];
      each([v[at], v[at + 1], v[at + 2]], [v[at + 3], v[at + 4], v[at + 5]], [v[at + 6], v[at + 7], v[at + 8]]);
    }
  }

  /**
   * @param {number} from
   * @param {number} to
   * @returns {Box}
   */
  #box(from, to) {
    /** @type {Box} */
    const box = { lo: [Infinity, Infinity, Infinity], hi: [-Infinity, -Infinity, -Infinity], from, to, halves: null };
    for (let i = from; i < to; i++) {
      for (let k = 0; k < 9; k++) {
        const x = this.#corners[9 * this.#order[i] + k];
        box.lo[k % 3] = Math.min(box.lo[k % 3], x);
        box.hi[k % 3] = Math.max(box.hi[k % 3], x);
      }
    }
    return box;
  }

  /**
   * Parts the triangles at the mean of their centres, along the longest side.
   * @param {Box} box
   */
  #split({ lo, hi, from, to }) {
    if (to - from <= LEAF) return [];
    const sides = sub(hi, lo);
    const axis = sides.indexOf(Math.max(...sides));
    const [order, v] = [this.#order, this.#corners];
    /** @param {number} i */
    const place = (i) => v[9 * order[i] + axis] + v[9 * order[i] + axis + 3] + v[9 * order[i] + axis + 6];
    let mean = 0;
    for (let i = from; i < to; i++) mean += place(i) / (to - from);
    let middle = from;
    for (let i = from; i < to; i++) {
      if (place(i) >= mean) continue;
      [order[i], order[middle]] = [order[middle], order[i]];
      middle++;
    }
    if (middle === from || middle === to) middle = (from + to) >>> 1;
    return [this.#box(from, middle), this.#box(middle, to)];
  }
}

/** @type {(box: Box, origin: Vec, direction: Vec, limit: number) => boolean} */
function crosses({ lo, hi }, origin, direction, limit) {
  let [enter, leave] = [0, limit];
  for (let k = 0; k < 3; k++) {
    if (direction[k] === 0) {
      if (origin[k] < lo[k] || origin[k] > hi[k]) return false;
      continue;
    }
    const [a, b] = [(lo[k] - origin[k]) / direction[k], (hi[k] - origin[k]) / direction[k]];
    enter = Math.max(enter, Math.min(a, b));
    leave = Math.min(leave, Math.max(a, b));
  }
  return enter <= leave;
}

/** @type {(origin: Vec, direction: Vec, a: Vec, b: Vec, c: Vec) => number} */
function rayToTriangle(origin, direction, a, b, c) {
  const normal = cross(sub(b, a), sub(c, a));
  const distance = dot(sub(a, origin), normal) / dot(direction, normal);
  return distance >= 0 && within(add(origin, scale(direction, distance)), normal, a, b, c) ? distance : Infinity;
}

/**
 * Tests a point in a triangle's plane. The slack closes the seam between two triangles.
 * @type {(p: Vec, normal: Vec, a: Vec, b: Vec, c: Vec) => boolean}
 */
function within(p, normal, a, b, c) {
  const slack = -1e-9 * dot(normal, normal);
  return [
    [a, b],
    [b, c],
    [c, a],
  ].every(([from, to]) => dot(cross(sub(to, from), sub(p, from)), normal) >= slack);
}

/**
 * Returns points of a triangle, among them its nearest to p.
 * @type {(p: Vec, a: Vec, b: Vec, c: Vec) => Vec[]}
 */
function candidates(p, a, b, c) {
  const normal = cross(sub(b, a), sub(c, a));
  const foot = add(p, scale(normal, dot(sub(a, p), normal) / dot(normal, normal)));
  if (within(foot, normal, a, b, c)) return [foot];
  return [
    [a, b],
    [b, c],
    [c, a],
  ].map(([from, to]) => {
    const edge = sub(to, from);
    return add(from, scale(edge, Math.min(1, Math.max(0, dot(sub(p, from), edge) / dot(edge, edge)))));
  });
}
