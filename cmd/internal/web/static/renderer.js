// A small WebGL renderer. A frame is begin, any number of shapes, and end.

import { Lens } from "./camera.js";
import { showError } from "./dom.js";
import { along, cross, lerp, sub, unit } from "./geom.js";
import * as shaders from "./shaders.js";

/** @import { Camera } from "./camera.js" */
/** @import { Quat, Vec } from "./geom.js" */

/** @typedef {[number, number, number, number]} Colour Red, green, blue and opacity, each from 0 to 1. */
/** @typedef {{a: Vec, b: Vec, radius: number}} Capsule */
/** @typedef {Capsule & {box?: {half: Vec, turn: Quat}}} Solid A box is about the middle of a and b. */
/** @typedef {{position: Vec, orientation: Quat}} Placing */
/** @typedef {{array: WebGLVertexArrayObject, buffer: WebGLBuffer, count: number}} Mesh */

/** @type {Placing} */
const unmoved = { position: [0, 0, 0], orientation: [0, 0, 0, 1] };

/**
 * @param {string} hex Such as "#ff8800".
 * @returns {Colour}
 */
export function rgba(hex, opacity = 1) {
  const n = parseInt(hex.slice(1), 16);
  return [(n >> 16) / 255, ((n >> 8) & 255) / 255, (n & 255) / 255, opacity];
}

export class Renderer {
  /** @type {{capsules: Solid[], colour: Colour}[]} */
  #translucent = [];
  /** @type {number[]} */
  #corners = [];
  #gl;
  #programs;
  #capsule;
  #box;
  #lines;

  /**
   * Throws an error that is fit for showError if there is no WebGL.
   * @param {HTMLCanvasElement} canvas Its size comes from CSS.
   * @param {WebGLContextAttributes} [options]
   */
  constructor(canvas, options = {}) {
    const gl = canvas.getContext("webgl2", { alpha: false, stencil: true, ...options });
    if (!gl) throw new Error("This page needs WebGL 2. Turn on your browser's hardware acceleration, or try another.");
    canvas.addEventListener("webglcontextlost", () => showError("The browser took WebGL away. Reload the page."));
    this.canvas = canvas;
    this.lens = new Lens({ eye: [0, 0, 0], yaw: 0, pitch: 0 }, 1, 1);
    /** Pixels drawn for each CSS pixel. Lower it to draw faster. */
    this.resolution = Math.min(devicePixelRatio, 2);
    this.#gl = gl;
    this.#programs = {
      capsule: shaders.compile(gl, shaders.capsule),
      box: shaders.compile(gl, shaders.box),
      mesh: shaders.compile(gl, shaders.mesh),
      line: shaders.compile(gl, shaders.line),
    };
    this.#capsule = this.#store(shaders.capsuleStrip(6), [4]);
    this.#box = this.#store(shaders.boxTriangles(), [3, 3]);
    this.#lines = this.#store(new Float32Array(), [3, 4]);
    gl.enable(gl.DEPTH_TEST);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.REPLACE);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  }

  /**
   * Keeps triangles for mesh to draw, until they are released.
   * @param {Float32Array} triangles Nine numbers each.
   */
  upload(triangles) {
    return this.#store(triangles, [3]);
  }

  /** @param {Mesh} mesh */
  release(mesh) {
    this.#gl.deleteVertexArray(mesh.array);
    this.#gl.deleteBuffer(mesh.buffer);
  }

  /** @param {Camera} camera */
  begin(camera, sky = rgba("#11151c")) {
    const [gl, canvas] = [this.#gl, this.canvas];
    this.lens = new Lens(camera, canvas.clientWidth || 1, canvas.clientHeight || 1);
    const [width, height] = [this.lens.width, this.lens.height].map((n) => Math.ceil(n * this.resolution));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.clearColor(...sky);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    for (const use of Object.values(this.#programs)) use({ matrix: this.lens.matrix(), eye: camera.eye });
  }

  /**
   * A mesh is always solid.
   * @param {Mesh} mesh
   * @param {Colour} colour
   * @param {number} tile The size of a faint chequer that shows distance; 0 for none.
   * @param {number} ceiling The height above which it is cut away.
   * @param {Placing} at Of the body that carries it, if its triangles are in that body's frame.
   */
  mesh(mesh, colour, tile = 0, ceiling = 1e30, at = unmoved) {
    this.#programs.mesh({ colour, tile: [tile], ceiling: [ceiling], position: at.position, turn: at.orientation });
    this.#draw(mesh, this.#gl.TRIANGLES);
  }

  /**
   * Draws capsules and boxes as one shape: if it is translucent, it is no denser where they overlap.
   * @param {Solid[]} capsules
   * @param {Colour} colour
   */
  capsules(capsules, colour) {
    if (colour[3] >= 1) this.#drawCapsules(capsules, colour);
    else if (capsules.length) this.#translucent.push({ capsules, colour });
  }

  /** @type {(a: Vec, b: Vec, radius: number, colour: Colour) => void} */
  capsule = (a, b, radius, colour) => this.capsules([{ a, b, radius }], colour);

  /** @type {(centre: Vec, radius: number, colour: Colour) => void} */
  sphere = (centre, radius, colour) => this.capsule(centre, centre, radius, colour);

  /**
   * WebGL's own lines are one pixel wide, so this is a ribbon that faces the eye and widens with depth.
   * @param {Vec} a
   * @param {Vec} b
   * @param {Colour} colour
   * @param {number} width In CSS pixels.
   */
  line(a, b, colour, width = 1) {
    const { lens } = this;
    const side = unit(cross(sub(b, a), sub(a, lens.eye)));
    const [p, q, r, s] = [a, b].flatMap((end) => {
      const half = (lens.depth(end) * width) / 2 / lens.focal;
      return [along(end, side, half), along(end, side, -half)];
    });
    for (const corner of [p, q, r, q, r, s]) this.#corners.push(...corner, ...colour);
  }

  /**
   * Level lines at multiples of step, as far as reach each way from centre and at its height.
   * @param {Vec} centre
   * @param {number} reach
   * @param {number} step
   */
  grid(centre, reach, step, colour = rgba("#8fa3c0", 0.16)) {
    const [x, z] = [centre[0], centre[2]].map((n) => Math.round(n / step) * step);
    const [y, count] = [centre[1], Math.ceil(reach / step)];
    for (let i = -count; i <= count; i++) {
      this.line([x + i * step, y, z - count * step], [x + i * step, y, z + count * step], colour);
      this.line([x - count * step, y, z + i * step], [x + count * step, y, z + i * step], colour);
    }
  }

  /** Draws the lines, and then whatever is translucent, furthest first. */
  end() {
    const gl = this.#gl;
    gl.enable(gl.BLEND);
    gl.depthMask(false);
    this.#programs.line({});
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#lines.buffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(this.#corners), gl.DYNAMIC_DRAW);
    this.#draw({ ...this.#lines, count: this.#corners.length / 7 }, gl.TRIANGLES);
    this.#translucent.sort((p, q) => this.lens.depth(q.capsules[0].a) - this.lens.depth(p.capsules[0].a));
    // The stencil paints a pixel once for each shape. With depth, a shape would hide those that it overlaps.
    gl.enable(gl.STENCIL_TEST);
    gl.enable(gl.CULL_FACE);
    this.#translucent.forEach(({ capsules, colour }, i) => {
      gl.stencilFunc(gl.NOTEQUAL, 1 + (i % 255), 255);
      this.#drawCapsules(capsules, colour);
    });
    for (const feature of [gl.STENCIL_TEST, gl.CULL_FACE, gl.BLEND]) gl.disable(feature);
    gl.depthMask(true);
    this.#corners = [];
    this.#translucent = [];
  }

  /**
   * Where a point is in the last frame, in CSS pixels from the canvas's top left; null if it is behind the camera.
   * @param {Vec} point
   */
  project(point) {
    return this.lens.project(point);
  }

  /**
   * @param {Solid[]} capsules
   * @param {Colour} colour
   */
  #drawCapsules(capsules, colour) {
    for (const { a, b, radius, box } of capsules) {
      if (box) {
        this.#programs.box({ centre: lerp(a, b, 0.5), extent: box.half, turn: box.turn, colour });
        this.#draw(this.#box, this.#gl.TRIANGLES);
      } else {
        this.#programs.capsule({ a, b, radius: [radius], colour });
        this.#draw(this.#capsule, this.#gl.TRIANGLE_STRIP);
      }
    }
  }

  /**
   * @param {Mesh} mesh
   * @param {GLenum} mode
   */
  #draw({ array, count }, mode) {
    this.#gl.bindVertexArray(array);
    if (count) this.#gl.drawArrays(mode, 0, count);
  }

  /**
   * @param {Float32Array} numbers
   * @param {number[]} sizes How many numbers each attribute of a corner has.
   * @returns {Mesh}
   */
  #store(numbers, sizes) {
    const gl = this.#gl;
    const [array, buffer, stride] = [gl.createVertexArray(), gl.createBuffer(), sizes.reduce((a, b) => a + b)];
    gl.bindVertexArray(array);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.STATIC_DRAW);
    let offset = 0;
    sizes.forEach((size, i) => {
      gl.enableVertexAttribArray(i);
      gl.vertexAttribPointer(i, size, gl.FLOAT, false, 4 * stride, 4 * offset);
      offset += size;
    });
    return { array, buffer, count: numbers.length / stride };
  }
}
