// Run in the page, it leaves in the global `faults` what is wrong with the body's movement.

/* global game */
(async () => {
  const [{ getFloats }, { distance, sub, unit }, { Body }, { Walls }] = await Promise.all(
    ["/api.js", "/geom.js", "/play/body.js", "/play/walls.js"].map((module) => import(module)),
  );
  const { rules } = game.terms;
  const still = { forward: 0, right: 0, jump: false, dash: false, stance: "" };
  /** @type {string[]} */
  const faults = [];

  /** @type {(z: number, y: number, endZ: number, endY: number) => number[]} Across a lane that runs along -Z. */
  const sheet = (z, y, endZ, endY) =>
    [-500, y, z, 500, y, z, 500, endY, endZ].concat(-500, y, z, 500, endY, endZ, -500, endY, endZ);
  /** @type {(height: number) => number[]} */
  const ledge = (height) => [...sheet(-200, 0, -200, height), ...sheet(-200, height, -5000, height)];
  /** @type {(height: number) => number[]} */
  const roof = (height) => [...sheet(-200, 900, -200, height), ...sheet(-200, height, -5000, height)];

  /** @type {[string, number[], object, (y: number, z: number) => boolean][]} */
  const lanes = [
    ["climbs a step", ledge(40), {}, (y, z) => Math.abs(y - 42) < 1 && z < -900],
    ["stops at a ledge", ledge(100), {}, (y, z) => y < 3 && z > -180],
    ["jumps on to a ledge", ledge(100), { jump: true }, (y, z) => y > 100 && z < -300],
    ["walks up a ramp", sheet(-200, 0, -3000, 2000), {}, (y, z) => y > 500 && z < -900],
    ["stops at a low roof", roof(160), {}, (y, z) => y < 3 && z > -200],
    ["crouches under it", roof(160), { stance: "crouch" }, (y, z) => y < 3 && z < -500],
    ["keeps its head under a ceiling", sheet(500, 220, -5000, 220), { jump: true }, (y, z) => y <= 20 && z < -900],
  ];
  for (const [name, triangles, wish, good] of lanes) {
    const body = new Body(new Walls(Float32Array.from([...sheet(500, 0, -5000, 0), ...triangles]), []));
    body.place([0, 2, 0], [0, 0, -1]);
    for (let i = 0; i < 120; i++) body.move({ ...still, forward: 1, ...wish }, rules, 1 / 60);
    if (!good(body.position[1], body.position[2])) faults.push(`${name}: ended at ${body.position}`);
  }

  for (const triangles of [[], sheet(-200, 0, -200, 100)]) {
    const body = new Body(new Walls(Float32Array.from(triangles), [[0, 2, 0]]));
    for (let i = 0; i < 60; i++) body.move(still, rules, 1 / 60);
    if (Math.abs(body.position[1] - 2) > 1) faults.push(`with no floor: ended at ${body.position}`);
  }

  // A minute or two of blundering round the level, at every length of tick.
  const walls = new Walls(await getFloats("level"), []);
  const body = new Body(walls);
  body.place(game.body.position, [0, 0, 0]);
  for (let i = 0; i < 2000 && faults.length === 0; i++) {
    const [from, seconds] = [body.muzzle(rules), [0.004, 0.016, 0.1][i % 3]];
    if (i % 40 === 0) body.yaw += 2.4;
    body.move({ ...still, forward: 1, jump: i % 50 === 0, dash: i % 7 === 0 }, rules, seconds);
    const [to, [x, y, z]] = [body.muzzle(rules), body.velocity];
    const far = distance(from, to);
    if (far > 0 && walls.trace(from, unit(sub(to, from)), far) < far) faults.push(`through a wall at ${to}`);
    if (Math.hypot(x, z) > rules.movement.dash + 1 || Math.abs(y) > rules.movement.fall + 1)
      faults.push(`fast at ${to}`);
    if (body.position[1] < 0) faults.push(`under the floor at ${to}`);
  }
  window.faults = faults;
})();
