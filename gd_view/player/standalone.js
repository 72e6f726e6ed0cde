// The player in a saved file or a notebook, where there is no Streamlit. See figure.html.
import { Player } from "./player.js";

const { show, caption, theme, plotly } = window.figure;
const frame = window.frameElement;
const PAPER_ZOOM = 0.8; // paper is narrow, and sharper than a screen
let isOnPaper = false;

/** @returns {boolean} whether the page around this figure has light text on a dark ground */
function isInDarkPage() {
  const ink = frame && parent.getComputedStyle(frame).color.match(/\d+/g);
  return Boolean(ink) && Number(ink[1]) > 140;
}

const bytes = Uint8Array.from(atob(plotly), (letter) => letter.charCodeAt(0));
const inflated = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
const library = { textContent: await new Response(inflated).text() };
document.head.append(Object.assign(document.createElement("script"), library));
const player = new Player(document.getElementById("player"), window.Plotly);
const written = document.getElementById("caption");
player.caption = written.textContent = caption;
player.onFrame = (frame) => {
  if (show.captions.length) written.textContent = player.captions[frame];
};

function load() {
  const isDark = theme ? theme === "dark" : isInDarkPage();
  document.documentElement.dataset.gdTheme = isDark ? "dark" : "light";
  const font = getComputedStyle(document.body).fontFamily;
  const zoom = isOnPaper ? PAPER_ZOOM : 1;
  document.documentElement.classList.toggle("gd-on-paper", isOnPaper);
  player.load(show, { colours: isDark ? show.dark : {}, font, zoom });
}

function fitFrame() {
  if (frame) frame.style.height = `${document.documentElement.offsetHeight + 2}px`;
}

/**
 * A browser lays a page out for paper without letting a script run, so the charts would keep the
 * screen's width and be cropped. They are drawn at the paper's beforehand, and at the run's end.
 */
async function drawForPaper() {
  isOnPaper = true;
  if (player.isPlaying) player.seek(player.last);
  load();
  await player.drawFrame();
  fitFrame();
}

load();
addEventListener("beforeprint", drawForPaper);
addEventListener("afterprint", () => {
  isOnPaper = false;
  load();
});
if (frame) {
  // The frame takes the height that the figure needs, and follows a change of theme.
  new ResizeObserver(fitFrame).observe(document.documentElement);
  if (!theme) setInterval(load, 1000);
}
