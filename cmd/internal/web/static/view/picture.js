// Draws one shot under both judgements. The server has decided what hit, and where.

import { above, drawBody } from "../body.js";
import { element } from "../dom.js";
import { lerp, scale } from "../geom.js";
import { rgba } from "../renderer.js";

/** @import { Body, Part, Stance } from "../body.js" */
/** @import { Vec } from "../geom.js" */
/** @import { Renderer } from "../renderer.js" */

/** @typedef {{part: string, point: Vec | null}} Strike */
/** @typedef {{end: Vec, walled: boolean, refused: boolean, seen: Strike | null, applied: Strike | null}} Pellet */
/** @typedef {{points: {flight_us: number, position: Vec}[], bounces: Vec[]}} Flight */
/**
 * @typedef {object} Picture
 * @property {Vec} origin
 * @property {Body | null} cited
 * @property {Body | null} judged
 * @property {Pellet[]} pellets
 * @property {Flight} [flight] Of a projectile, which is drawn in place of its one pellet.
 * @property {boolean} [heals]
 */

export const colours = { cited: "#4db8ff", judged: "#ffb13d", present: "#aeb8c8", healing: "#ff8fd0" };

const fates = {
  counted: { colour: "#5fd68b", words: "Seen, and counted" },
  vanished: { colour: "#ff5468", words: "Seen, but vanished" },
  refused: { colour: "#ffffff", words: "Claimed, but refused" },
  unseen: { colour: "#cf9bff", words: "Not seen, but counted" },
  missed: { colour: "#6d7a90", words: "Missed for both" },
};

/** @param {Pellet} pellet */
export function fateOf({ seen, applied, refused }) {
  if (seen && refused) return fates.refused;
  if (seen) return applied ? fates.counted : fates.vanished;
  return applied ? fates.unseen : fates.missed;
}

/**
 * Half way up a body.
 * @param {Stance[]} stances
 * @param {Body} body
 */
export const middle = (stances, body) => lerp(body.position, above(stances, body), 0.5);

/**
 * @param {Renderer} renderer
 * @param {Stance[]} stances
 * @param {Picture} picture
 */
export function drawBodies(renderer, stances, { cited, judged, heals }) {
  // A judged body that is the cited one would hide it, so it is drawn as a shell round it.
  const [first, second] = [cited, judged].map((body) => body && String([body.position, body.hurtboxes]));
  const same = first === second;
  /** @type {(part: Part) => Part} */
  const grown = (part) => ({ ...part, radius: part.radius * 1.1, size: part.size && scale(part.size, 1.1) });
  const shell = stances.map((stance) => ({ ...stance, parts: stance.parts.map(grown) }));
  if (cited) drawBody(renderer, stances, cited, rgba(heals ? colours.healing : colours.cited, 0.42));
  if (judged) drawBody(renderer, same ? shell : stances, judged, rgba(colours.judged, same ? 0.03 : 0.36));
}

/**
 * @param {Renderer} renderer
 * @param {Picture} picture
 * @param {number} size The radius of a hit's mark.
 */
export function drawPellets(renderer, { origin, pellets, flight }, size) {
  if (flight) {
    const colour = rgba(fateOf(pellets[0]).colour);
    flight.points.slice(1).forEach(({ position }, i) => renderer.line(flight.points[i].position, position, colour, 2));
    for (const bounce of flight.bounces) renderer.sphere(bounce, size, colour);
    renderer.sphere(pellets[0].end, 2 * size, colour);
    return;
  }
  for (const pellet of pellets) {
    const fate = fateOf(pellet);
    const point = pellet.seen?.point ?? pellet.applied?.point;
    const missed = fate === fates.missed;
    renderer.line(origin, point ?? pellet.end, rgba(fate.colour, missed ? 0.4 : 0.9), missed ? 1 : 2);
    if (point) renderer.sphere(point, size, rgba(fate.colour));
  }
}

/**
 * Where a projectile is, or nothing before its shot and after its burst.
 * @param {Flight} flight
 * @param {number} elapsed Microseconds since the shot.
 */
export function flownTo({ points }, elapsed) {
  const next = points.findIndex((point) => point.flight_us > elapsed);
  if (next < 1) return undefined;
  const [from, to] = [points[next - 1], points[next]];
  return lerp(from.position, to.position, (elapsed - from.flight_us) / (to.flight_us - from.flight_us));
}

/**
 * The entries of a legend.
 * @param {Partial<Record<keyof typeof colours, string>>} bodies What this page calls each.
 */
export function legend(bodies) {
  /** @type {(shape: string, colour: string, words: string) => HTMLElement} */
  const entry = (shape, colour, words) => {
    const swatch = element("i", shape);
    swatch.style.background = colour;
    return element("li", "", swatch, words);
  };
  const names = /** @type {(keyof typeof colours)[]} */ (Object.keys(bodies));
  return [
    ...names.map((name) => entry("body", colours[name], bodies[name] ?? "")),
    ...Object.values(fates).map(({ colour, words }) => entry("", colour, words)),
  ];
}

/**
 * The rows of a table with a column for each pellet.
 * @param {Picture} picture
 */
export function pelletRows({ pellets }) {
  /** @type {(title: string, side: "seen" | "applied") => HTMLElement} */
  const row = (title, side) => {
    const cells = pellets.map((pellet) => {
      const cell = element("td", "", pellet[side] ? "●" : "·");
      cell.style.color = fateOf(pellet).colour;
      cell.title = pellet[side] ? `hit ${pellet[side].part}` : pellet.walled ? "stopped by the level" : "missed";
      return cell;
    });
    const total = element("th", "total", String(pellets.filter((pellet) => pellet[side]).length));
    return element("tr", side, element("th", "", title), ...cells, total);
  };
  const numbers = pellets.map((_, i) => element("td", "dim", String(i + 1)));
  const head = element("tr", "", element("th", "dim", "Pellet"), ...numbers);
  return pellets.length ? [head, row("Seen", "seen"), row("Counted", "applied")] : [];
}
