// Where there is room for only two charts, the others become their tabs.

const STACKED = 520; // pixels, up to which player.css puts charts under one another
const NARROWEST = 230; // of a chart in a row

/**
 * @param {Show} show
 * @param {number} width
 * @returns {boolean} whether its charts would be too narrow
 */
export function isCrowded({ panels, arrangement }, width) {
  if (arrangement === "gallery") return width / (panels.length - 1) < NARROWEST;
  return arrangement === "row" && width > STACKED && width / panels.length < NARROWEST;
}

/**
 * @param {Show} show
 * @returns {Show}
 */
export function inTwoCharts(show) {
  const { panels, arrangement } = show;
  if (panels.length <= 2) return show;
  // Four are alike, so the first two face each other. Otherwise the large one keeps its side.
  const isOnTheRight = (i) =>
    arrangement === "gallery" ? i === panels.length - 1 : panels.length === 4 ? i % 2 : i > 0;
  const sides = [
    panels.filter((_, i) => !isOnTheRight(i)),
    panels.filter((_, i) => isOnTheRight(i)),
  ];
  return {
    ...show,
    arrangement: arrangement === "wide" ? "led" : "row",
    panels: sides.map((side) => ({ ...side[0], views: side.flatMap(({ views }) => views) })),
  };
}
