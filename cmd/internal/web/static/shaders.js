// The renderer's four programs. Each works in offsets from the eye.

const common = `#version 300 es
precision highp float;
uniform mat4 matrix;
uniform vec3 eye;
uniform vec4 colour;
const vec3 sun = vec3(0.36, 0.80, 0.48);
vec3 turned(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }
`;

/** A unit sphere whose halves are moved to the ends of the capsule. A translucent one is densest at its outline. */
export const capsule = [
  `layout(location = 0) in vec4 point;
  uniform vec3 a, b;
  uniform float radius;
  out vec3 normal, offset;
  void main() {
    vec3 y = distance(a, b) > 1e-6 ? normalize(b - a) : vec3(0, 1, 0);
    vec3 x = normalize(cross(y, abs(y.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0)));
    normal = mat3(x, y, cross(x, y)) * point.xyz;
    offset = mix(a, b, point.w) - eye + radius * normal;
    gl_Position = matrix * vec4(offset, 1);
  }`,
  `in vec3 normal, offset;
  out vec4 pixel;
  void main() {
    vec3 n = normalize(normal);
    float facing = min(abs(dot(n, normalize(offset))), 1.0);
    float rim = (1.0 - facing) * (1.0 - facing);
    vec3 lit = colour.rgb * (0.55 + 0.25 * dot(n, sun) + 0.3 * facing);
    pixel = colour.a < 1.0 ? vec4(mix(lit, colour.rgb, rim), mix(colour.a, 1.0, rim)) : vec4(lit, 1);
  }`,
];

/** A cube from -1 to 1, stretched and turned. It is shaded as a capsule is. */
export const box = [
  `layout(location = 0) in vec3 point;
  layout(location = 1) in vec3 outward;
  uniform vec3 centre, extent;
  uniform vec4 turn;
  out vec3 normal, offset;
  void main() {
    normal = turned(turn, outward);
    offset = centre - eye + turned(turn, point * extent);
    gl_Position = matrix * vec4(offset, 1);
  }`,
  capsule[1],
];

/** Faces are lit from their own slope, so a mesh needs no normals and both sides look alike. */
export const mesh = [
  `layout(location = 0) in vec3 point;
  uniform vec3 position;
  uniform vec4 turn;
  out vec3 offset;
  void main() {
    offset = position - eye + turned(turn, point);
    gl_Position = matrix * vec4(offset, 1);
  }`,
  `in vec3 offset;
  uniform float tile, ceiling;
  out vec4 pixel;
  void main() {
    vec3 n = normalize(cross(dFdx(offset), dFdy(offset)));
    if (offset.y + eye.y > ceiling) discard;
    float light = 0.75 + 0.3 * dot(n, sun) - 0.3 * max(n.y, 0.0) + 0.25 * (1.0 - abs(n.y));
    if (tile > 0.0) {
      light += 0.7 * exp(max(-20.0, (offset.y + eye.y - ceiling) / tile)); // tells tops from the floor
      vec3 cell = floor((offset + eye) / tile + 0.013);
      light *= 1.0 + 0.08 * mod(cell.x + cell.y + cell.z, 2.0);
    }
    pixel = vec4(colour.rgb * light, colour.a);
  }`,
];

export const line = [
  `layout(location = 0) in vec3 point;
  layout(location = 1) in vec4 paint;
  out vec4 shade;
  void main() {
    shade = paint;
    gl_Position = matrix * vec4(point - eye, 1);
  }`,
  `in vec4 shade;
  out vec4 pixel;
  void main() { pixel = shade; }`,
];

/**
 * Compiles a program, and returns a function that makes it current and sets some of its uniforms.
 * @param {WebGL2RenderingContext} gl
 * @param {string[]} sources The vertex shader and the fragment shader.
 * @returns {(uniforms: Record<string, number[]>) => void}
 */
export function compile(gl, sources) {
  const program = gl.createProgram();
  [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((type, i) => {
    const shader = gl.createShader(type);
    if (!shader) throw new Error("WebGL could not make a shader.");
    gl.shaderSource(shader, common + sources[i]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`WebGL: ${gl.getProgramInfoLog(program)}`);
  /** @type {Map<string, WebGLUniformLocation | null>} */
  const locations = new Map();
  return (uniforms) => {
    gl.useProgram(program);
    for (const [name, value] of Object.entries(uniforms)) {
      if (!locations.has(name)) locations.set(name, gl.getUniformLocation(program, name));
      const at = locations.get(name) ?? null;
      if (value.length === 1) gl.uniform1fv(at, value);
      else if (value.length === 3) gl.uniform3fv(at, value);
      else if (value.length === 4) gl.uniform4fv(at, value);
      else gl.uniformMatrix4fv(at, false, value);
    }
  };
}

/** Triangles for the box program: a corner, and the way that its side faces. */
export function boxTriangles() {
  const square = [[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]];
  return new Float32Array([0, 1, 2].flatMap((axis) => [-1, 1].flatMap((side) => square.flatMap(([u, v]) => {
    const corner = [0, 0, 0, 0, 0, 0];
    corner[axis] = corner[3 + axis] = side;
    corner[(axis + 1) % 3] = u * side; // so that every side is wound outwards
    corner[(axis + 2) % 3] = v;
    return corner;
  }))));
}

/**
 * A strip of triangles for the capsule program: a point of the unit sphere, and the end that it belongs to.
 * @param {number} rings From the equator to a pole.
 */
export function capsuleStrip(rings) {
  const sides = 4 * rings;
  const levels = [0, 1].flatMap((end) =>
    Array.from({ length: rings + 1 }, (_, i) => ({ end, pitch: ((i / rings + end - 1) * Math.PI) / 2 })),
  );
  const points = [];
  for (let i = 1; i < levels.length; i++) {
    for (let side = 0; side <= sides; side++) {
      const yaw = (2 * Math.PI * (side % sides)) / sides;
      for (const level of [i, i - 1]) {
        const { end, pitch } = levels[level];
        points.push(Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch), end);
        // Repeating a ring's first and last corners joins it to the next by triangles with no area.
        if (side === (level === i ? 0 : sides)) points.push(...points.slice(-4));
      }
    }
  }
  return new Float32Array(points);
}
