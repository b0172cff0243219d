// The level together with the meshes that bodies carry, such as a door, where the newest view has them.

import { add, distance, rotate, sub } from "../geom.js";
import { Walls } from "./walls.js";

/** @import {Drawn, Quat, Vec} from './types.js' */

export class Surroundings {
  /** @type {Map<string, Walls>} By kind, in a body's own frame. */
  #meshes = new Map();
  /** @type {{mesh: Walls, position: Vec, turn: Quat, back: Quat}[]} */
  #carried = [];
  #level;

  /**
   * @param {Float32Array} corners Of the level.
   * @param {Vec[]} spawns
   * @param {Record<string, number[]>} meshes
   */
  constructor(corners, spawns, meshes) {
    this.#level = new Walls(corners, spawns);
    this.lowest = this.#level.lowest;
    this.floorless = this.#level.floorless;
    for (const kind in meshes) this.#meshes.set(kind, new Walls(Float32Array.from(meshes[kind]), []));
  }

  /** @param {Drawn[]} poses */
  follow(poses) {
    this.#carried = poses.flatMap(({ kind, alive, position, orientation: turn }) => {
      const mesh = this.#meshes.get(kind);
      /** @type {Quat} */
      const back = [-turn[0], -turn[1], -turn[2], turn[3]];
      return mesh && alive ? [{ mesh, position, turn, back }] : [];
    });
  }

  /** @type {Walls["trace"]} */
  trace(origin, direction, limit) {
    let nearest = this.#level.trace(origin, direction, limit);
    for (const { mesh, position, back } of this.#carried) {
      nearest = mesh.trace(rotate(back, sub(origin, position)), rotate(back, direction), nearest);
    }
    return nearest;
  }

  /** @type {Walls["touch"]} */
  touch(centre, radius) {
    let nearest = this.#level.touch(centre, radius);
    for (const { mesh, position, turn, back } of this.#carried) {
      const point = mesh.touch(rotate(back, sub(centre, position)), nearest ? distance(nearest, centre) : radius);
      if (point) nearest = add(position, rotate(turn, point));
    }
    return nearest;
  }
}
