// Keeps this tab's secret key, with which a reload gets its work back. It is never in a link.

const SLOT = "gd-tab";

/**
 * A duplicated tab inherits the key, and so gets a copy of the work under a key of its own.
 * @param {{data: {key: string, hasAsked: boolean}, setTriggerValue: (name: string, value: any) => void}} component
 */
export default function mount({ data: { key, hasAsked }, setTriggerValue }) {
  try {
    const earlier = sessionStorage.getItem(SLOT);
    // The old key stays until it has been answered, or a second reload could lose the work.
    if (earlier && earlier !== key && !hasAsked) setTriggerValue("resume", earlier);
    else sessionStorage.setItem(SLOT, key);
  } catch {
    // A browser that refuses storage starts afresh on a reload.
  }
}
