// The player in a saved file or a notebook, where there is no Streamlit. See figure.html.
import { Player } from "./player.js";

const { show, caption, theme, plotly } = window.figure;
const frame = window.frameElement;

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
  player.load(show, { colours: isDark ? show.dark : {}, font, zoom: 1 });
}

load();
if (frame) {
  // The frame takes the height that the figure needs, and follows a change of theme.
  new ResizeObserver(() => {
    frame.style.height = `${document.documentElement.offsetHeight + 2}px`;
  }).observe(document.documentElement);
  if (!theme) setInterval(load, 1000);
}
