// A perspective camera.

import { cross, direction, dot, sub } from "./geom.js";

/** @import { Vec } from "./geom.js" */

/**
 * @typedef {object} Camera
 * @property {Vec} eye
 * @property {number} yaw
 * @property {number} pitch
 * @property {number} [fov] Radians from the bottom of the picture to the top; 1 if not given.
 * @property {number} [near] The nearest that is drawn, in units; 5 if not given. There is no far limit.
 */

/** A camera fitted to a picture whose size is in CSS pixels. */
export class Lens {
  /**
   * @param {Camera} camera
   * @param {number} width
   * @param {number} height
   */
  constructor({ eye, yaw, pitch, fov = 1, near = 5 }, width, height) {
    this.eye = eye;
    this.near = near;
    this.width = width;
    this.height = height;
    this.forward = direction(yaw, pitch);
    this.right = direction(yaw - Math.PI / 2, 0);
    this.up = cross(this.right, this.forward);
    /** Pixels that one unit covers at a depth of one. */
    this.focal = height / 2 / Math.tan(fov / 2);
  }

  /** @param {Vec} point */
  depth(point) {
    return dot(sub(point, this.eye), this.forward);
  }

  /**
   * Pixels from the top left, or null for a point behind the camera.
   * @param {Vec} point
   */
  project(point) {
    const offset = sub(point, this.eye);
    const depth = this.depth(point);
    if (depth < this.near) return null;
    const x = this.width / 2 + (dot(offset, this.right) * this.focal) / depth;
    const y = this.height / 2 - (dot(offset, this.up) * this.focal) / depth;
    return { x, y, depth };
  }

  /** Takes an offset from the eye to clip space. Column-major. */
  matrix() {
    const { right, up, forward } = this;
    const [x, y] = [(2 * this.focal) / this.width, (2 * this.focal) / this.height];
    const columns = [0, 1, 2].flatMap((i) => [right[i] * x, up[i] * y, forward[i], forward[i]]);
    return [...columns, 0, 0, -2 * this.near, 0];
  }
}
