// The player in a downloaded report, where there is no Streamlit.
import { Player } from "./player.js";

const show = JSON.parse(document.getElementById("show").textContent);
const look = { colours: {}, font: getComputedStyle(document.body).fontFamily, zoom: 1 };
new Player(document.getElementById("player"), window.Plotly).load(show, look);
