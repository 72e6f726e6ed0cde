// A student's phone. It asks the room what is on the wall, and sends a choice or two numbers.
// Phones are older than laptops, so it uses nothing that iOS 15.0 lacks.

const POLL_MS = 2000;
const PATIENCE_MS = 8000;
const KEYS_MS = 400; // a run of key presses is sent as one answer
const HANDLES = [10, 90]; // where the line is held, in percent of the chart's width

const SLOT = "gd-phone-1";

const code = location.pathname
  .split("/")
  .pop()
  .replace(/%..|\W/g, "")
  .toUpperCase()
  .slice(0, 20);
const [heading, form, status] = document.querySelector("main").children;
const phone = ownName();
/** @type {number | null | undefined} */
let round;
/** @type {(answer: any, isAtRest: boolean) => void} shows the room's; a hand's drag is let be */
let showAnswer = () => {};
/** @type {{answer: any} | null} an answer that the room has yet to confirm */
let unsent = null;
/** @type {{answer: any, round: number, isChange: boolean, isTold?: boolean} | null} */
let late = null;
/** @type {any} the answer that the room holds */
let held = null;
let wake = () => {};
let waking = 0;

/**
 * It is kept before it is first sent, so a lost reply, a reload or a second tab is the same phone.
 * @returns {string}
 */
function ownName() {
  const drawn = crypto.getRandomValues(new Uint8Array(12));
  let name = history.state ?? [...drawn].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  try {
    name = localStorage.getItem(SLOT) ?? name;
    localStorage.setItem(SLOT, name);
  } catch {
    // Where storage is blocked, the tab's history still keeps it over a reload.
  }
  history.replaceState(name, "");
  return name;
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

/**
 * Taking the focus has a screen reader read it out, and starts the keys at its answers.
 * @param {string} text
 * @param {(Node | string)[]} controls
 */
function pose(text, controls) {
  heading.textContent = text;
  form.replaceChildren(...controls);
  heading.focus();
}

/**
 * @param {number | number[]} answer
 * @param {number} delay
 */
function send(answer, delay = 0) {
  [unsent, late] = [{ answer }, null];
  say("Sending…");
  clearTimeout(waking);
  waking = setTimeout(() => wake(), delay);
}

/**
 * @param {string} name
 * @param {Record<string, any>} fields
 * @returns {HTMLInputElement}
 */
function input(name, fields) {
  const node = element("input", fields);
  node.setAttribute("aria-label", name);
  return node;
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

/** @param {{rates: number[]}} question */
function slider({ rates }) {
  const range = input("Learning rate α", { type: "range", min: 0, max: rates.length - 1 });
  const value = element("div", { className: "value" });
  const move = (place) => {
    range.value = place;
    value.textContent = `α = ${rates[place]}`;
    range.setAttribute("aria-valuetext", value.textContent);
  };
  move(Math.floor(Math.random() * rates.length)); // so that its place is no hint
  showAnswer = (answer, isAtRest) => isAtRest && answer !== null && move(answer);
  range.oninput = () => move(range.value);
  range.onchange = () => send(Number(range.value), KEYS_MS);
  const onclick = () => send(Number(range.value));
  return [
    value,
    range,
    element("button", { className: "send", textContent: "Send this α", onclick }),
  ];
}

/**
 * @param {number[][]} points
 * @returns {string} for someone who cannot see them
 */
function described(points) {
  const inOrder = [...points].sort(([a], [b]) => a - b);
  const third = Math.ceil(points.length / 3);
  const [left, right] = [inOrder.slice(0, third), inOrder.slice(-third)].map((part) => {
    const mean = (i) => Math.round((100 * part.reduce((sum, one) => sum + one[i], 0)) / third);
    return `${mean(0)}% across and ${mean(1)}% up`;
  });
  return `Your line, and ${points.length} points: those on the left around ${left}, those on the right around ${right}.`;
}

/** @param {{points: number[][]}} question as shares of the chart's width and height */
function line({ points }) {
  let heights = [0.5, 0.5];
  const chart = shape("svg", {
    viewBox: "0 0 100 100",
    role: "img",
    "aria-label": described(points),
  });
  const dots = points.map(([x, y]) => shape("circle", { cx: 100 * x, cy: 100 - 100 * y, r: 1.2 }));
  const own = shape("g", { "pointer-events": "none" });
  const ends = ["Left", "Right"].map((side) =>
    input(`${side} end of the line`, { type: "range", className: "end" }),
  );
  const draw = () => {
    const [first, second] = heights.map((height) => 100 - 100 * height);
    const at = (x) => first + ((second - first) * (x - HANDLES[0])) / (HANDLES[1] - HANDLES[0]);
    const handles = HANDLES.map((cx) =>
      shape("circle", { class: "handle", cx, cy: at(cx), r: 3.5 }),
    );
    own.replaceChildren(shape("line", { x1: 0, y1: at(0), x2: 100, y2: at(100) }), ...handles);
    for (const [end, range] of ends.entries()) {
      range.value = Math.round(100 * heights[end]);
      range.setAttribute("aria-valuetext", `${range.value}% up`);
    }
  };
  const move = (end, height) => {
    heights[end] = Number(Math.min(Math.max(height, 0), 1).toFixed(3));
    draw();
  };
  showAnswer = (answer, isAtRest) => {
    if (isAtRest && answer) heights = [...answer];
    draw();
  };
  for (const [end, range] of ends.entries())
    range.oninput = () => {
      move(end, range.value / 100);
      send([...heights], KEYS_MS);
    };
  chart.append(...dots, own);
  chart.onpointerdown = (down) => {
    const box = chart.getBoundingClientRect();
    const end = Number(down.clientX > box.left + box.width / 2);
    chart.setPointerCapture(down.pointerId);
    chart.onpointermove = ({ clientY }) =>
      form.disabled || move(end, (box.bottom - clientY) / box.height);
    chart.onpointermove(down);
  };
  chart.onpointerup = chart.onpointercancel = () => {
    chart.onpointermove = null;
    send([...heights]);
  };
  const textContent = "Drag each end of the line up or down, or use Tab and the arrow keys.";
  return [...ends, chart, element("div", { className: "hint", textContent })];
}

/** @param {{answer: any}} sent what the room did not take in time */
function noteLate({ answer }) {
  late = { answer, round, isChange: held !== null };
}

/**
 * It stays until she answers again, or the wall has moved on from the round that told her.
 * @returns {string} what became of an answer that missed its round
 */
function lateness() {
  // An answer is sent again if its reply got lost, so the room may hold it after all.
  if (late?.round === round && `${late?.answer}` === `${held}`) late = null;
  if (!late) return "";
  late.isTold = true;
  const what = `Your ${late.isChange ? "change" : "answer"}`;
  const which = late.round === round ? what : `${what} to the last question`;
  return `${which} came too late${late.isChange ? ", so your earlier answer counts" : ""}.`;
}

/** @param {Record<string, any>} state what the room says */
function show({ round: now, question, answer = null, isClosed = false, result }) {
  const isNew = now !== round;
  if (isNew) {
    if (unsent) noteLate(unsent);
    else if (late?.isTold) late = null;
    [round, unsent, showAnswer] = [now, null, () => {}];
    const build = question?.choices ? choices : question?.rates ? slider : line;
    pose(question?.text ?? "You are in. Look at the wall.", question ? build(question) : []);
  }
  showAnswer(answer, isNew || isClosed);
  held = answer;
  if (isClosed && form.contains(document.activeElement)) heading.focus();
  form.disabled = isClosed;
  form.style.display = !form.firstChild || (isClosed && answer === null) ? "none" : "";
  const told = (text) => `${lateness()} ${text}`.trim();
  if (result) say(told(result.text), result);
  else if (isClosed) say(told("Answers are closed. Look at the wall."));
  else if (!unsent) say(told(answer === null ? "" : "Your answer is in. You can still change it."));
}

/**
 * @param {Record<string, any>} message
 * @returns {Promise<{status: number, state: any} | null>} null, and says why, if no room replied
 */
async function post(message) {
  const patience = new AbortController();
  const request = { method: "POST", body: JSON.stringify(message), signal: patience.signal };
  const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
  let response;
  try {
    response = await fetch("room", request);
    return { status: response.status, state: await response.json() };
  } catch {
    // A reply that is not the lab's comes from a proxy, or from the Wi-Fi's sign-in page.
    say(`${response ? "The lab does not answer" : "No connection"}. Trying again…`);
    return null;
  } finally {
    clearTimeout(timer);
  }
}

/** @returns {Promise<boolean>} whether the room is still there */
async function exchange() {
  const sent = unsent;
  const reply = await post({ code, phone, round, ...sent });
  if (!reply) return true;
  const { status, state } = reply;
  if ([200, 400, 409].includes(status) && unsent === sent) unsent = null;
  if (status === 409) {
    noteLate(sent);
    return exchange();
  }
  if (status === 404 && state.refusal) {
    askForCode(round === undefined ? state.refusal : "This room is over.");
    return false;
  }
  if (status === 200) show(state);
  else if (!state.refusal) say("The lab does not answer. Trying again…");
  else if (round !== undefined) say(state.refusal);
  else {
    if (heading.textContent !== state.refusal) pose(state.refusal, []);
    say("This page joins by itself as soon as it can.");
  }
  return true;
}

/** @param {string} why */
function askForCode(why) {
  const box = input("The room's code", { type: "text", autocapitalize: "characters" });
  const go = () => location.assign(box.value.replace(/\W/g, "") || ".");
  box.onkeydown = ({ key }) => key === "Enter" && go();
  form.disabled = false;
  form.style.display = "";
  pose(why, [box, element("button", { className: "send", textContent: "Join", onclick: go })]);
  say("");
}

/** One request at a time, so that no answer overtakes a later one. */
async function follow() {
  say("");
  for (let isOpen = true; isOpen; ) {
    const before = unsent;
    if (!document.hidden || unsent) isOpen = await exchange();
    if (unsent && unsent !== before) continue;
    await new Promise((resolve) => {
      wake = resolve;
      setTimeout(resolve, POLL_MS * (0.8 + 0.4 * Math.random()));
    });
  }
}

/** @param {Error} fault of this script, which waiting for the network would not mend */
function giveUp(fault) {
  heading.textContent = "This page has failed in this browser.";
  status.textContent = "Reload it, or try another browser.";
  form.style.display = "none";
  throw fault;
}

const dark = matchMedia("(prefers-color-scheme: dark)").matches;
Object.assign(document.documentElement.dataset, { gdTheme: dark ? "dark" : "light" });
document.documentElement.style.colorScheme = dark ? "dark" : "light";
document.addEventListener("visibilitychange", () => wake());
if (code) follow().catch(giveUp);
else askForCode("Type the code that is on the wall.");
