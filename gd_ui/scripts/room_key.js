// Keeps the lecturer's key in this tab alone, and finds out where phones could reach a room.

const SLOT = "gd-room";

/** @type {string | null} the lab's root as this frame has it, once it has answered as to a phone */
let served = null;

/** @returns {Promise<string>} that root, or "" if the host does not pass phones' requests on */
async function probe() {
  const root = new URL(".", document.baseURI).href;
  const options = { method: "POST", body: "{}", redirect: "manual" };
  const response = await fetch(`${root}join/room`, options);
  const reply = await response.json().catch(() => null);
  if (reply?.refusal) served = root.slice(0, -1);
  return served ?? "";
}

/**
 * `root` is what the server believes. Telling it costs a rerun, so it is told only if it is wrong.
 * @param {{data: {key: string | null, isDone: boolean, root: string | null}, setTriggerValue: (name: string, value: any) => void, setStateValue: (name: string, value: any) => void}} component
 */
export default function mount({ data: { key, isDone, root }, setTriggerValue, setStateValue }) {
  try {
    if (key) sessionStorage.setItem(SLOT, key);
    else if (isDone) sessionStorage.removeItem(SLOT);
    else if (sessionStorage.getItem(SLOT)) setTriggerValue("resume", sessionStorage.getItem(SLOT));
  } catch {
    // A browser that refuses storage loses its room on a reload.
  }
  if (root === null) return;
  Promise.resolve(served ?? probe()).then(
    (found) => found === root || setStateValue("root", found),
    () => {}, // a lost connection says nothing of the host
  );
}
