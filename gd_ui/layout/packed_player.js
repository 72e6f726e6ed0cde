// The player, for data as player.py packs it: a line of options, then the deflated show.

import mount from "./player.js";

/**
 * @param {Uint8Array} bytes
 * @returns {Promise<any>}
 */
async function inflated(bytes) {
  const end = bytes.indexOf(10);
  const options = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  const { body } = new Response(bytes.subarray(end + 1));
  const show = await new Response(body.pipeThrough(new DecompressionStream("deflate"))).json();
  return { ...options, show };
}

/**
 * @param {{parentElement: any, data: Uint8Array}} component
 * @returns {() => void} what to do on unmounting
 */
export function mountPacked(component) {
  const host = component.parentElement;
  // static_files.py defines PLAYER_STYLES.
  host.gdStyles ??= Object.assign(document.createElement("style"), { textContent: PLAYER_STYLES });
  if (!host.gdStyles.isConnected) host.append(host.gdStyles);
  const latest = inflated(component.data);
  host.gdLatest = latest;
  latest.then((data) => {
    if (host.gdLatest !== latest) return;
    host.gdCleanUp = mount({ ...component, data });
    // Inflating takes a moment, so this show may replace the trial of an α that is still in hand.
    for (const slider of document.querySelectorAll(".gd-alpha"))
      slider.parentElement.gdAlpha.announce();
  });
  return () => {
    host.gdLatest = undefined;
    host.gdCleanUp?.();
  };
}
