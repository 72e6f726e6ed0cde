// Where a chart's lines and markers lie, on a coarse grid, so that words can keep off them.

const CELL = 5; // pixels
const CROWD = 30; // markers in one trace, from which they are a cloud that a word may lie on
const DOTS = 1 << 31;
const bitOf = (trace) => 1 << (trace % 31);

export class Ink {
  /**
   * @param {Record<string, any>[]} traces
   * @param {import("./ruler.js").Ruler} ruler
   */
  constructor(traces, { box, pixelsOf }) {
    this.box = box;
    this.columns = Math.ceil(box.width / CELL) + 1;
    this.rows = Math.ceil(box.height / CELL) + 1;
    /** Each cell's bits say which lines pass through it. */
    this.cells = new Int32Array(this.columns * this.rows);
    /** @type {{x: number, y: number, point: number}[][]} for each trace, its line within view */
    this.strokes = traces.map(({ x = [], y = [], mode = "", marker }, trace) => {
      const points = x.map((across, i) => pixelsOf(across, y[i]));
      const stroke = mode.includes("lines") ? this.within(points) : [];
      for (const { x, y } of stroke) this.mark(x, y, bitOf(trace));
      if (mode.includes("markers")) this.markDots(points, marker?.size);
      return stroke;
    });
    // Sums from the corner, so that any box is counted in four look-ups.
    const stride = this.columns + 1;
    this.sums = new Int32Array(stride * (this.rows + 1));
    for (let row = 0; row < this.rows; row++)
      for (let column = 0, run = 0; column < this.columns; column++) {
        run += this.cells[row * this.columns + column] ? 1 : 0;
        this.sums[(row + 1) * stride + column + 1] = this.sums[row * stride + column + 1] + run;
      }
  }

  /**
   * @param {number[][]} points
   * @returns {{x: number, y: number, point: number}[]} a cell apart, with the point each leads to
   */
  within(points) {
    const { left, right, top, bottom } = this.box;
    const found = [];
    for (const [point, end] of points.entries()) {
      const start = points[point - 1]?.every(Number.isFinite) ? points[point - 1] : end;
      let [from, to] = [0, 1];
      for (const [i, low, high] of [
        [0, left, right],
        [1, top, bottom],
      ]) {
        const shares = [low, high].map((edge) => (edge - start[i]) / (end[i] - start[i]));
        [from, to] = [Math.max(from, Math.min(...shares)), Math.min(to, Math.max(...shares))];
      }
      if (!(from <= to)) continue;
      const [dx, dy] = [end[0] - start[0], end[1] - start[1]];
      const count = Math.ceil(((to - from) * Math.hypot(dx, dy)) / CELL) || 1;
      for (let k = 1; k <= count; k++) {
        const share = from + ((to - from) * k) / count;
        const [x, y] = [start[0] + share * dx, start[1] + share * dy];
        const before = found.at(-1);
        if (!before || Math.hypot(x - before.x, y - before.y) > CELL / 2)
          found.push({ x, y, point });
      }
    }
    return found;
  }

  /**
   * @param {number[][]} points
   * @param {number | number[]} sizes
   */
  markDots(points, sizes = 6) {
    for (const [i, [x, y]] of points.entries()) {
      const reach = points.length > CROWD ? 0 : (sizes[i] ?? sizes) / 2;
      for (let dx = -reach; dx <= reach; dx += CELL / 2)
        for (let dy = -reach; dy <= reach; dy += CELL / 2) this.mark(x + dx, y + dy, DOTS);
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {number} its cell, or −1
   */
  cellAt(x, y) {
    const [column, row] = [x - this.box.left, y - this.box.top].map((by) => Math.floor(by / CELL));
    const isIn = column >= 0 && column < this.columns && row >= 0 && row < this.rows;
    return isIn ? row * this.columns + column : -1;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} bit
   */
  mark(x, y, bit) {
    const cell = this.cellAt(x, y);
    if (cell >= 0) this.cells[cell] |= bit;
  }

  /**
   * @param {Rectangle} rectangle
   * @returns {number} the share of it that has ink
   */
  under({ left, right, top, bottom }) {
    const clamp = (by, most) => Math.min(Math.max(Math.round(by / CELL), 0), most);
    const [a, b] = [left, right].map((x) => clamp(x - this.box.left, this.columns));
    const [c, d] = [top, bottom].map((y) => clamp(y - this.box.top, this.rows));
    const sum = (row, column) => this.sums[row * (this.columns + 1) + column];
    return (sum(d, b) - sum(c, b) - sum(d, a) + sum(c, a)) / ((b - a) * (d - c) || 1);
  }

  /**
   * @param {{x: number, y: number}} place
   * @param {number} trace
   * @param {number[]} rivals traces that it could be taken for
   * @returns {number} how many of those pass close by
   */
  othersNear({ x, y }, trace, rivals) {
    let bits = 0;
    for (let dx = -2; dx <= 2; dx++)
      for (let dy = -2; dy <= 2; dy++)
        bits |= this.cells[this.cellAt(x + dx * CELL, y + dy * CELL)] ?? 0;
    return rivals.filter((one) => one !== trace && bits & bitOf(one)).length;
  }
}
