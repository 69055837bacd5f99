// A scatter plot that zooms, pans and turns. It writes pixels itself, so it needs no WebGL.

/** Up to this many points are drawn as smooth discs. */
const MOST_DISCS = 6000;

/** A colour with this bit is drawn as a square. */
export const SQUARE = 1 << 24;

/** @type {(color: number) => string} */
export const css = (color) => `#${(color & 0xffffff).toString(16).padStart(6, "0")}`;

export class Scatter {
  /** Three numbers for each sample; null for one that is left out. @type {(number | null)[]} */
  points = [];
  /** @type {number[]} */
  colors = [];
  /** Pairs of samples, by how they are drawn. @type {Record<string, number[]>} */
  lines = { links: [], suspects: [], path: [] };
  /** @type {number[]} */
  picked = [];
  isSolid = false;
  view = { zoom: 1, x: 0, y: 0, turn: 0.5, tilt: 0.35 };
  #box = [0, 0, 1, 1];
  #places = new Float32Array(0);
  /** The pixels that the points spread over. */
  #area = 0;
  #isDue = false;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(sample: number, event: PointerEvent) => void} hover
   * @param {(sample: number) => void} pick
   */
  constructor(canvas, hover, pick) {
    this.canvas = canvas;
    new ResizeObserver(() => this.draw()).observe(canvas);
    let moved = 0;
    canvas.onpointerdown = (event) => {
      moved = 0;
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      hover(event.buttons ? -1 : this.#nearest(event), event);
      if (!event.buttons) return;
      moved += Math.abs(event.movementX) + Math.abs(event.movementY);
      this.#move(event.movementX, event.movementY, event.shiftKey);
    };
    canvas.onpointerup = (event) => moved < 4 && pick(this.#nearest(event));
    canvas.onpointerleave = (event) => hover(-1, event);
    canvas.onwheel = (event) => {
      event.preventDefault();
      const steps = event.deltaMode ? event.deltaY * 30 : event.deltaY;
      this.#zoom(
        Math.exp(-steps / 500),
        event.offsetX - canvas.clientWidth / 2,
        event.offsetY - canvas.clientHeight / 2,
      );
    };
    canvas.onkeydown = (event) => {
      const step = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] }[
        event.key
      ];
      const factor = { "+": 1.25, "=": 1.25, "-": 0.8 }[event.key];
      if (step) this.#move(step[0], step[1], event.shiftKey);
      if (factor) this.#zoom(factor, 0, 0);
      if (step || factor) event.preventDefault();
    };
  }

  /** @param {(number | null)[]} points */
  show(points) {
    const [low, high] = [
      [Infinity, Infinity],
      [-Infinity, -Infinity],
    ];
    points.forEach((value, at) => {
      if (value === null || at % 3 === 2 || points[at - (at % 3)] === null) return;
      low[at % 3] = Math.min(low[at % 3], value);
      high[at % 3] = Math.max(high[at % 3], value);
    });
    this.#box = [
      (low[0] + high[0]) / 2,
      (low[1] + high[1]) / 2,
      high[0] - low[0] || 1e-9,
      high[1] - low[1] || 1e-9,
    ];
    this.points = points;
    this.draw();
  }

  reset() {
    Object.assign(this.view, { zoom: 1, x: 0, y: 0 });
    this.draw();
  }

  /** @type {(right: number, down: number, pans: boolean) => void} */
  #move(right, down, pans) {
    const { view } = this;
    if (this.isSolid && !pans)
      Object.assign(view, { turn: view.turn + right / 150, tilt: view.tilt + down / 150 });
    else Object.assign(view, { x: view.x + right, y: view.y + down });
    this.draw();
  }

  /** @type {(factor: number, x: number, y: number) => void} */
  #zoom(factor, x, y) {
    const { view } = this;
    Object.assign(view, {
      zoom: view.zoom * factor,
      x: x + (view.x - x) * factor,
      y: y + (view.y - y) * factor,
    });
    this.draw();
  }

  /** @param {PointerEvent} event */
  #nearest(event) {
    const [x, y, places] = [event.offsetX * devicePixelRatio, event.offsetY * devicePixelRatio, this.#places];
    let [best, least] = [-1, (12 * devicePixelRatio) ** 2];
    for (let at = 0; at < places.length; at += 3) {
      const square = (places[at] - x) ** 2 + (places[at + 1] - y) ** 2;
      if (square < least) [best, least] = [at / 3, square];
    }
    return best;
  }

  draw() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      if (this.canvas.clientWidth) this.#paint();
    });
  }

  #project() {
    const { view, points, canvas } = this;
    const [midX, midY, across, up] = this.#box;
    const scale =
      (this.isSolid ? 0.66 : 0.88) * view.zoom * Math.min(canvas.width / across, canvas.height / up);
    this.#area = across * up * scale * scale;
    const [turn, tilt] = this.isSolid ? [view.turn, view.tilt] : [0, 0];
    const [cosTurn, sinTurn, cosTilt, sinTilt] = [
      Math.cos(turn),
      Math.sin(turn),
      Math.cos(tilt),
      Math.sin(tilt),
    ];
    const [left, top] = [
      canvas.width / 2 + view.x * devicePixelRatio,
      canvas.height / 2 + view.y * devicePixelRatio,
    ];
    if (this.#places.length !== points.length) this.#places = new Float32Array(points.length);
    const places = this.#places;
    for (let at = 0; at < points.length; at += 3) {
      const x = (points[at] ?? NaN) - midX;
      const y = (points[at + 1] ?? NaN) - midY;
      const z = points[at + 2] ?? NaN;
      const near = z * cosTurn - x * sinTurn;
      places[at] = left + scale * (x * cosTurn + z * sinTurn);
      places[at + 1] = top - scale * (y * cosTilt - near * sinTilt);
      places[at + 2] = this.isSolid ? near * cosTilt + y * sinTilt : 0;
    }
  }

  #paint() {
    const { canvas } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
      Math.round(size * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#project();
    const [pen, places] = [/** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")), this.#places];
    const count = places.length / 3;
    const radius = Math.min(
      5 * devicePixelRatio,
      Math.max(count > MOST_DISCS ? 0.6 : 1.5, 0.24 * Math.sqrt(this.#area / count)),
    );
    /** @type {(ends: number[], color: string, thickness: number) => void} */
    const stroke = (ends, color, thickness) => {
      Object.assign(pen, { strokeStyle: color, lineWidth: thickness });
      for (let first = 0; first < ends.length; first += 400) {
        pen.beginPath();
        for (let at = first; at < Math.min(ends.length, first + 400); at += 2) {
          pen.moveTo(places[3 * ends[at]], places[3 * ends[at] + 1]);
          pen.lineTo(places[3 * ends[at + 1]], places[3 * ends[at + 1] + 1]);
        }
        pen.stroke();
      }
    };
    if (count > MOST_DISCS) this.#splat(pen, radius);
    else pen.clearRect(0, 0, width, height);
    stroke(this.lines.links, "#8894a255", 1);
    if (count <= MOST_DISCS) this.#discs(pen, radius);
    stroke(this.lines.suspects, "#d7191c", 1);
    stroke(this.lines.path, "#fff", 6 * devicePixelRatio);
    stroke(this.lines.path, "#111", 2.5 * devicePixelRatio);
    Object.assign(pen, { strokeStyle: "#111", lineWidth: 2.5 * devicePixelRatio });
    for (const sample of this.picked) {
      pen.beginPath();
      pen.arc(places[3 * sample], places[3 * sample + 1], radius + 5 * devicePixelRatio, 0, 7);
      pen.stroke();
    }
  }

  /** @type {(pen: CanvasRenderingContext2D, radius: number) => void} */
  #discs(pen, radius) {
    const places = this.#places;
    const order = Array.from({ length: places.length / 3 }, (_, sample) => sample).filter(
      (sample) => !Number.isNaN(places[3 * sample]),
    );
    for (const sample of order.sort((a, b) => places[3 * a + 2] - places[3 * b + 2])) {
      const [x, y, color] = [places[3 * sample], places[3 * sample + 1], this.colors[sample]];
      pen.fillStyle = css(color);
      pen.beginPath();
      if (color & SQUARE) pen.rect(x - radius, y - radius, 2 * radius, 2 * radius);
      else pen.arc(x, y, radius, 0, 7);
      pen.fill();
    }
  }

  /** @type {(pen: CanvasRenderingContext2D, radius: number) => void} */
  #splat(pen, radius) {
    const [{ width, height }, places, side] = [
      this.canvas,
      this.#places,
      Math.max(2, Math.round(1.8 * radius)),
    ];
    const image = pen.createImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    const depths = new Float32Array(this.isSolid ? width * height : 0);
    for (let at = 0; at < places.length; at += 3) {
      const left = Math.round(places[at] - side / 2);
      const top = Math.round(places[at + 1] - side / 2);
      if (!(left >= 0 && top >= 0 && left + side <= width && top + side <= height)) continue;
      const color = this.colors[at / 3];
      const pixel = 0xff000000 | ((color & 0xff) << 16) | (color & 0xff00) | ((color >> 16) & 0xff);
      for (let row = top * width + left; row < (top + side) * width; row += width) {
        for (let spot = row; spot < row + side; spot++) {
          if (this.isSolid) {
            if (pixels[spot] && depths[spot] > places[at + 2]) continue;
            depths[spot] = places[at + 2];
          }
          pixels[spot] = pixel;
        }
      }
    }
    pen.putImageData(image, 0, 0);
  }
}
