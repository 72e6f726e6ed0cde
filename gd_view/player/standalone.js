// The player in a saved file or a notebook, where there is no Streamlit.
import { Player } from "./player.js";

const bytes = Uint8Array.from(atob(document.getElementById("plotly").textContent), (letter) =>
  letter.charCodeAt(0),
);
const inflated = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
const library = { textContent: await new Response(inflated).text() };
document.head.append(Object.assign(document.createElement("script"), library));

const show = JSON.parse(document.getElementById("show").textContent);
const look = { colours: {}, font: getComputedStyle(document.body).fontFamily, zoom: 1 };
const player = new Player(document.getElementById("player"), window.Plotly);
player.caption = document.getElementById("caption").textContent = show.caption;
player.load(show, look);

// In a notebook it has a frame to itself, which takes the height that it needs.
const frame = window.frameElement;
if (frame) {
  new ResizeObserver(() => {
    frame.style.height = `${document.documentElement.offsetHeight + 2}px`;
  }).observe(document.documentElement);
}
