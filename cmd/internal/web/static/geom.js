// Vectors and rotations, as in package geom: right-handed with Y up. Yaw 0 faces -Z and grows to the left.

/** @typedef {[number, number, number]} Vec */
/** @typedef {[number, number, number, number]} Quat x, y, z, w */

/** @type {(a: Vec, b: Vec) => Vec} */
export const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];

/** @type {(a: Vec, b: Vec) => Vec} */
export const sub = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

/** @type {(v: Vec, k: number) => Vec} */
export const scale = (v, k) => [v[0] * k, v[1] * k, v[2] * k];

/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vec, b: Vec) => Vec} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(v: Vec) => number} */
export const length = (v) => Math.sqrt(dot(v, v));

/** @type {(a: Vec, b: Vec) => number} */
export const distance = (a, b) => length(sub(a, b));

/** @type {(v: Vec) => Vec} The zero vector stays zero. */
export const unit = (v) => scale(v, 1 / (length(v) || 1));

/** @type {(from: Vec, way: Vec, far: number) => Vec} */
export const along = (from, way, far) => add(from, scale(way, far));

/** @type {(a: Vec, b: Vec, share: number) => Vec} */
export const lerp = (a, b, share) => along(a, sub(b, a), share);

/** @type {(x: number, low: number, high: number) => number} */
export const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

/** @type {(yaw: number, pitch: number) => Vec} */
export const direction = (yaw, pitch) => [
  -Math.sin(yaw) * Math.cos(pitch),
  Math.sin(pitch),
  -Math.cos(yaw) * Math.cos(pitch),
];

/** @type {(v: Vec) => {yaw: number, pitch: number}} The inverse of direction. */
export const angles = (v) => ({ yaw: Math.atan2(-v[0], -v[2]), pitch: Math.atan2(v[1], Math.hypot(v[0], v[2])) });

/** @type {(yaw: number) => Quat} The orientation of an upright body. */
export const upright = (yaw) => [0, Math.sin(yaw / 2), 0, Math.cos(yaw / 2)];

/** @type {(q: Quat, v: Vec) => Vec} */
export function rotate([x, y, z, w], v) {
  const twice = scale(cross([x, y, z], v), 2);
  return add(along(v, twice, w), cross([x, y, z], twice));
}

/** @type {(a: Quat, b: Quat) => Quat} Turns by b, and then by a. */
export function multiply([x, y, z, w], b) {
  /** @type {Vec[]} */
  const [u, v] = [[x, y, z], [b[0], b[1], b[2]]];
  return [...add(along(scale(v, w), u, b[3]), cross(u, v)), w * b[3] - dot(u, v)];
}

/** @type {(from: Vec, to: Vec) => Quat} The shortest turn from one unit vector to another. */
export function between(from, to) {
  const w = 1 + dot(from, to);
  if (w < 1e-9) return from[0] || from[2] ? [...unit([-from[2], 0, from[0]]), 0] : [1, 0, 0, 0];
  const axis = cross(from, to);
  const size = Math.hypot(...axis, w);
  return [...scale(axis, 1 / size), w / size];
}

/** @type {(a: Quat, b: Quat, share: number) => Quat} Blends the short way round. */
export function lerpQuat(a, b, share) {
  const sign = a.reduce((sum, n, i) => sum + n * b[i], 0) < 0 ? -1 : 1;
  const [x, y, z, w] = a.map((n, i) => n + (sign * b[i] - n) * share);
  const size = Math.hypot(x, y, z, w);
  return size ? [x / size, y / size, z / size, w / size] : [0, 0, 0, 1];
}
