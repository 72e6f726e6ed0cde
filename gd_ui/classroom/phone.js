// A student's phone. It asks the room what is on the wall, and sends a choice or two numbers.

const POLL_MS = 2000;
const PATIENCE_MS = 8000;
const HANDLES = [10, 90]; // where the line is held, in percent of the chart's width

const code = decodeURIComponent(location.pathname.split("/").pop())
  .toUpperCase()
  .replace(/\W/g, "");
const [heading, form, status] = document.body.children;
let phone = stored();
/** @type {number | null | undefined} */
let round;
/** @type {(answer: any) => void} shows the answer that the room holds */
let showAnswer = () => {};
/** @type {{answer: any} | null} an answer that the room has yet to confirm */
let unsent = null;
let wake = () => {};

/**
 * A browser that blocks storage still votes, but as a new phone after a reload.
 * @param {string} [name] to keep
 * @returns {string | null}
 */
function stored(name) {
  try {
    if (name) localStorage.setItem("gd-phone", `${code} ${name}`);
    const [room, kept] = (localStorage.getItem("gd-phone") ?? "").split(" ");
    return room === code ? kept : null;
  } catch {
    return null;
  }
}

/**
 * @param {string} tag
 * @param {Record<string, any>} fields
 * @returns {any}
 */
function element(tag, fields) {
  return Object.assign(document.createElement(tag), fields);
}

/**
 * @param {string} tag
 * @param {Record<string, any>} attributes
 * @returns {SVGElement}
 */
function shape(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const pair of Object.entries(attributes)) node.setAttribute(...pair);
  return node;
}

/**
 * @param {string} text
 * @param {{headline?: string, tone?: string}} [result]
 */
function say(text, { headline = "", tone = "" } = {}) {
  if (status.textContent === headline + text) return;
  status.className = tone;
  status.replaceChildren(element("strong", { textContent: headline }), text);
}

/** @param {number | number[]} answer */
function send(answer) {
  unsent = { answer };
  say("Sending…");
  wake();
}

/** @param {{choices: string[]}} question */
function choices({ choices }) {
  const buttons = choices.map((choice, i) =>
    element("button", { textContent: `${"ABCDEF"[i]}.  ${choice}`, onclick: () => send(i) }),
  );
  showAnswer = (answer) => {
    for (const [i, one] of buttons.entries()) one.setAttribute("aria-pressed", `${i === answer}`);
  };
  return buttons;
}

/**
 * @param {{rates: number[]}} question
 * @param {number | null} answer
 */
function slider({ rates }, answer) {
  const input = element("input", { type: "range", min: 0, max: rates.length - 1 });
  const output = element("output", {});
  input.setAttribute("aria-label", "Learning rate α");
  input.value = answer ?? Math.floor(Math.random() * rates.length); // so that its place is no hint
  const describe = () => {
    output.textContent = `α = ${rates[input.value]}`;
  };
  describe();
  input.oninput = describe;
  input.onchange = () => send(Number(input.value));
  return [
    output,
    input,
    element("button", { className: "send", textContent: "Send this α", onclick: input.onchange }),
  ];
}

/**
 * @param {{points: number[][]}} question as shares of the chart's width and height
 * @param {number[] | null} answer
 */
function line({ points }, answer) {
  const heights = answer ?? [0.5, 0.5];
  const chart = shape("svg", {
    viewBox: "0 0 100 100",
    role: "img",
    "aria-label": "The points, and your line",
  });
  const dots = points.map(([x, y]) => shape("circle", { cx: 100 * x, cy: 100 - 100 * y, r: 1.2 }));
  const draw = () => {
    const [first, second] = heights.map((height) => 100 - 100 * height);
    const at = (x) => first + ((second - first) * (x - HANDLES[0])) / (HANDLES[1] - HANDLES[0]);
    const handles = HANDLES.map((cx) =>
      shape("circle", { class: "handle", cx, cy: at(cx), r: 3.5 }),
    );
    own.replaceChildren(shape("line", { x1: 0, y1: at(0), x2: 100, y2: at(100) }), ...handles);
  };
  const own = shape("g", { "pointer-events": "none" });
  chart.append(...dots, own);
  draw();
  const submit = () => send(heights.map((height) => Number(height.toFixed(3))));
  chart.onpointerdown = (down) => {
    const box = chart.getBoundingClientRect();
    const end = Number(down.clientX > box.left + box.width / 2);
    chart.setPointerCapture(down.pointerId);
    chart.onpointermove = ({ clientY }) => {
      heights[end] = Math.min(Math.max((box.bottom - clientY) / box.height, 0), 1);
      draw();
    };
    chart.onpointermove(down);
  };
  chart.onpointerup = chart.onpointercancel = () => {
    chart.onpointermove = null;
    submit();
  };
  return [chart, "Drag each end of the line up or down."];
}

/** @param {Record<string, any>} state what the room says */
function show({ round: now, question, answer, isClosed, result }) {
  if (now !== round) {
    [round, unsent, showAnswer] = [now, null, () => {}];
    heading.textContent = question?.text ?? "You are in. Look at the wall.";
    const build = question?.choices ? choices : question?.rates ? slider : line;
    form.replaceChildren(...(question ? build(question, answer) : []));
  }
  form.disabled = Boolean(isClosed);
  form.style.display = isClosed && answer === null ? "none" : "";
  showAnswer(answer);
  if (result) say(result.text, result);
  else if (isClosed) say("Answers are closed. Look at the wall.");
  else if (!unsent)
    say((answer ?? null) === null ? "" : "Your answer is in. You can still change it.");
}

/** @returns {Promise<boolean>} whether the room is still there */
async function exchange() {
  const sent = unsent;
  phone ??= stored();
  const response = await fetch("room", {
    method: "POST",
    body: JSON.stringify({ code, phone, round, ...sent }),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  const state = await response.json();
  if (response.status !== 429 && unsent === sent) unsent = null;
  if (response.status === 401) phone = "";
  if (state.phone) {
    phone = state.phone;
    stored(phone);
  }
  if (response.ok) show(state);
  else if (response.status === 404)
    askForCode(round === undefined ? state.refusal : "This room is over.");
  else say(state.refusal);
  return response.status !== 404;
}

/** @param {string} why */
function askForCode(why) {
  heading.textContent = why;
  const input = element("input", {
    type: "text",
    ariaLabel: "The room's code",
    autocapitalize: "characters",
  });
  const go = () => location.assign(input.value.replace(/\W/g, "") || ".");
  input.onkeydown = ({ key }) => key === "Enter" && go();
  form.disabled = false;
  form.style.display = "";
  form.replaceChildren(
    input,
    element("button", { className: "send", textContent: "Join", onclick: go }),
  );
  say("");
}

/** One request at a time, so that no answer overtakes a later one. */
async function follow() {
  for (let isOpen = true; isOpen; ) {
    const before = unsent;
    try {
      if (!document.hidden || unsent) isOpen = await exchange();
    } catch {
      say("No connection. Trying again…");
    }
    if (unsent && unsent !== before) continue;
    await new Promise((resolve) => {
      wake = resolve;
      setTimeout(resolve, POLL_MS * (0.8 + 0.4 * Math.random()));
    });
  }
}

const dark = matchMedia("(prefers-color-scheme: dark)").matches;
Object.assign(document.documentElement.dataset, { gdTheme: dark ? "dark" : "light" });
document.documentElement.style.colorScheme = dark ? "dark" : "light";
document.addEventListener("visibilitychange", () => wake());
if (code) follow();
else askForCode("Type the code that is on the wall.");
