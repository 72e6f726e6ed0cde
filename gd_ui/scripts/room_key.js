// Keeps the lecturer's key in this tab alone, and finds out whether phones could reach a room.

const SLOT = "gd-room";

/** @returns {Promise<boolean>} whether the host passes the phones' requests on to the lab */
async function isServed() {
  try {
    const response = await fetch(new URL("join/room", document.baseURI), {
      method: "POST",
      body: "{}",
    });
    return "refusal" in (await response.json());
  } catch {
    return false;
  }
}

/**
 * @param {{data: {key: string | null, isDone: boolean, probes: boolean}, setTriggerValue: (name: string, value: any) => void}} component
 */
export default function mount({ data: { key, isDone, probes }, setTriggerValue }) {
  if (key) sessionStorage.setItem(SLOT, key);
  else if (isDone) sessionStorage.removeItem(SLOT);
  else if (sessionStorage.getItem(SLOT)) setTriggerValue("resume", sessionStorage.getItem(SLOT));
  if (window.gdHasProbed || !probes) return;
  window.gdHasProbed = true;
  isServed().then((answer) => answer || setTriggerValue("unserved", true));
}
