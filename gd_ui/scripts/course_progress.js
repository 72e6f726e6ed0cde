// Her ticks and her place in the course, kept in her own browser and nowhere else.

const SLOT = "gd-course";
let hasWritten = false;

/** @param {{data: {kept: object, hasAsked: boolean}, setTriggerValue: (name: string, value: any) => void}} component */
export default function mount({ data: { kept, hasAsked }, setTriggerValue }) {
  try {
    const earlier = JSON.parse(localStorage.getItem(SLOT));
    if (earlier?.version > kept.version) return; // a later release's, which this one must not spoil
    if (earlier && !hasAsked && !hasWritten) setTriggerValue("found", earlier);
    else {
      hasWritten = true;
      // Another tab may have added ticks meanwhile.
      const done = [...new Set([...(earlier?.done ?? []), ...kept.done])];
      localStorage.setItem(SLOT, JSON.stringify({ ...kept, done }));
    }
  } catch {
    // A browser that refuses storage keeps them only until the tab is closed.
  }
}
