const BUTTONS = { PageDown: ".st-key-next button", PageUp: ".st-key-back button" };

/** @param {KeyboardEvent} event */
function press(event) {
  if (!(event.key in BUTTONS) || event.ctrlKey || event.target.closest?.("textarea")) return;
  event.preventDefault();
  event.stopPropagation();
  document.querySelector(BUTTONS[event.key])?.click();
}

/**
 * Listens in the capture phase, or a slider that was just touched would take the key for itself.
 * @param {{parentElement: any}} component
 * @returns {() => void} what to do on unmounting
 */
export default function mount({ parentElement: host }) {
  if (!host.listening) {
    host.listening = new AbortController();
    window.addEventListener("keydown", press, { capture: true, signal: host.listening.signal });
  }
  return () => {
    host.listening?.abort();
    host.listening = undefined;
  };
}
