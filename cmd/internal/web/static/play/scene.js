// Draws one view in first person: the level, the others as the hurtboxes that they are judged by, and the weapon.

import { above, place, solids, stanceOf } from "../body.js";
import { Lens } from "../camera.js";
import { add, along, clamp, direction, distance, sub, unit } from "../geom.js";
import { Renderer, rgba } from "../renderer.js";
import { Effects } from "./effects.js";
import { fill, panel } from "./text.js";

/** @import {Body} from './body.js' */
/** @import {Drawn, Part, Rules, Terms, Vec, View, Weapon} from './types.js' */
/** @import {Surroundings} from './surroundings.js' */

const FIELD_OF_VIEW = 1.15;
/** After so many frames in a row that each took over so many ms, the picture gets coarser, down to a limit. */
const [SLOW_FRAMES, SLOW_FRAME, LEAST_RESOLUTION] = [20, 45, 0.5];
/** After so many at twice that rate, it gets finer again. */
const QUICK_FRAMES = 180;
const [SKY, LEVEL, GUARD, METAL] = [rgba("#1b2a41"), rgba("#66758c"), rgba("#bfe3ff", 0.35), rgba("#39414f")];
/** None is a colour of the damage numbers. */
const COATS = ["#4db8ff", "#c792ff", "#ff9ad5", "#5fe0dc"];
const [ADDED, CARRIED, HEAD] = [rgba("#b5835a"), rgba("#9a7b4f"), rgba("#f2f5fa")];
/** In metres. */
const BARRELS = new Map([
  ["revolver", { length: 0.5, radius: 0.014 }],
  ["shotgun", { length: 0.7, radius: 0.026 }],
  ["rocket", { length: 0.62, radius: 0.05 }],
]);
const USUAL_BARREL = { length: 0.8, radius: 0.016 };

/** @typedef {{name: string, kind: string, muzzle: Vec, parts: (Part & Part["shape"])[]}} Stance */

/** @type {(rules: Rules) => Stance[]} The players' and then each kind's, as ../body.js takes them. */
function stancesOf({ stances, bodies }) {
  const bare = [{ ...stances[0], parts: [] }];
  return [{ name: "", mesh: "", stances }, ...bodies].flatMap((kind) =>
    (kind.stances.length > 0 ? kind.stances : kind.mesh ? bare : stances).map((stance) => ({
      ...stance,
      kind: kind.name,
      parts: stance.parts.map((part) => ({ ...part, ...part.shape })),
    })),
  );
}

export class Scene {
  #walls;
  #body;
  #mesh;
  /** @type {Map<string, import('../renderer.js').Mesh>} By kind. */
  #carried = new Map();
  #bestResolution;
  #slowFrames = 0;
  #quickFrames = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Float32Array} triangles
   * @param {Record<string, number[]>} meshes That bodies carry, by kind.
   * @param {Surroundings} walls
   * @param {Body} body
   */
  constructor(canvas, triangles, meshes, walls, body) {
    this.renderer = new Renderer(canvas);
    this.effects = new Effects(walls);
    this.#bestResolution = this.renderer.resolution;
    this.#walls = walls;
    this.#body = body;
    this.#mesh = this.renderer.upload(triangles);
    for (const kind in meshes) this.#carried.set(kind, this.renderer.upload(Float32Array.from(meshes[kind])));
  }

  /**
   * @param {View} view
   * @param {Terms} terms
   * @param {Weapon | undefined} inHand
   * @param {number} now
   */
  draw(view, terms, inHand, now) {
    const [renderer, rules, metre] = [this.renderer, terms.rules, terms.rules.units_per_metre];
    const stances = stancesOf(rules);
    const camera = this.#camera(rules);
    renderer.begin(camera, SKY);
    if (this.#walls.floorless) renderer.grid([camera.eye[0], this.#walls.lowest, camera.eye[2]], 40 * metre, 2 * metre);
    renderer.mesh(this.#mesh, LEVEL, metre);
    const living = view.poses.filter((p) => p.alive);
    for (const pose of living) this.#drawOther(pose, stances, terms);
    if (inHand) this.#drawWeapon(inHand, rules);
    /** @param {number} id */
    const muzzleOf = (id) => {
      const pose = living.find((p) => p.body === id);
      return id === terms.self ? camera.eye : pose ? place(pose, stanceOf(stances, pose).muzzle) : null;
    };
    this.effects.draw(renderer, rules, muzzleOf, now);
    renderer.end();
    const players = living.filter((p) => !p.kind);
    this.#label(players, stances, terms);
  }

  /** @param {number} took The ms since the last frame. */
  pace(took) {
    const { renderer } = this;
    this.#slowFrames = took > SLOW_FRAME ? this.#slowFrames + 1 : 0;
    this.#quickFrames = took < SLOW_FRAME / 2 ? this.#quickFrames + 1 : 0;
    if (this.#slowFrames < SLOW_FRAMES && this.#quickFrames < QUICK_FRAMES) return;
    const wanted = renderer.resolution * (this.#slowFrames > 0 ? 3 / 4 : 4 / 3);
    renderer.resolution = clamp(wanted, LEAST_RESOLUTION, this.#bestResolution);
    [this.#slowFrames, this.#quickFrames] = [0, 0];
  }

  /** @type {(weapon: string, rules: Rules) => Vec} */
  barrelEnd(weapon, rules) {
    return this.#held(rules, 0.17, -0.14, (BARRELS.get(weapon) ?? USUAL_BARREL).length);
  }

  /** @param {Rules} rules */
  #camera(rules) {
    const { yaw, pitch } = this.#body;
    return { eye: this.#body.muzzle(rules), yaw, pitch, fov: FIELD_OF_VIEW, near: 0.05 * rules.units_per_metre };
  }

  /**
   * Returns the point that is so many metres from the eye.
   * @type {(rules: Rules, right: number, up: number, forward: number) => Vec}
   */
  #held(rules, right, up, forward) {
    const [lens, metre] = [new Lens(this.#camera(rules), 1, 1), rules.units_per_metre];
    return along(along(along(lens.eye, lens.right, right * metre), lens.up, up * metre), lens.forward, forward * metre);
  }

  /** @type {(weapon: Weapon, rules: Rules) => void} */
  #drawWeapon({ name, kind }, rules) {
    const [renderer, metre] = [this.renderer, rules.units_per_metre];
    if (rules.stances[this.#body.stance]?.name === "guard") {
      renderer.capsule(this.#held(rules, -0.3, -0.1, 0.45), this.#held(rules, 0.3, -0.16, 0.45), 0.05 * metre, GUARD);
    }
    if (kind !== "melee") {
      const radius = (BARRELS.get(name) ?? USUAL_BARREL).radius * metre;
      renderer.capsule(this.#held(rules, 0.17, -0.17, 0.2), this.barrelEnd(name, rules), radius, METAL);
    } else if (!this.effects.swinging) {
      const [grip, tip] = [this.#held(rules, 0.22, -0.3, 0.35), this.#held(rules, 0.4, 0.15, 0.9)];
      renderer.capsule(grip, tip, 0.012 * metre, rgba("#dfe8f5"));
    }
  }

  /** @type {(pose: Drawn, stances: Stance[], terms: Terms) => void} */
  #drawOther(pose, stances, { members, rules }) {
    const [metre, mesh] = [rules.units_per_metre, this.#carried.get(pose.kind)];
    if (mesh) this.renderer.mesh(mesh, CARRIED, 0, undefined, pose);
    const seat = members.findIndex((m) => m.id === pose.member);
    const coat = pose.kind ? ADDED : rgba(COATS[Math.max(0, seat) % COATS.length]);
    const { parts } = /** @type {Stance} */ (stanceOf(stances, pose));
    solids(stances, pose).forEach((solid, i) => {
      this.renderer.capsules([solid], parts[i].multiplier.hitscan === 0 ? GUARD : parts[i].head ? HEAD : coat);
    });
    if (parts.length === 0) return;
    const hand = add(place(pose, stanceOf(stances, pose).muzzle), [0, -0.2 * metre, 0]);
    const tip = along(hand, direction(pose.yaw, pose.pitch), (pose.kind ? 0.4 : 0.7) * metre);
    this.renderer.capsule(hand, tip, 0.04 * metre, METAL);
  }

  /** @type {(poses: Drawn[], stances: Stance[], terms: Terms) => void} */
  #label(poses, stances, { members }) {
    const { eye } = this.renderer.lens;
    const seen = poses.flatMap((pose) => {
      const crown = above(stances, pose);
      const [pixel, far] = [this.renderer.project(crown), distance(crown, eye)];
      const name = members.find((m) => m.id === pose.member)?.name ?? "";
      return pixel && this.#walls.trace(eye, unit(sub(crown, eye)), far) === far ? [{ name, ...pixel }] : [];
    });
    const list = panel("names");
    fill(
      list,
      seen.map(({ name }) => ({ className: "", cells: [name] })),
    );
    list.querySelectorAll("li").forEach((label, i) => {
      label.style.transform = `translate(${seen[i].x}px, ${seen[i].y}px) translate(-50%, -120%)`;
    });
  }
}
