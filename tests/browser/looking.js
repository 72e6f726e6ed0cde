// What an eye would find on the page: words on words, words cut off, and how large the plots are.
window.look = (mustFit) => {
  const SLACK = 1.5; // pixels
  const isSeen = (node) => node.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const scope = document.querySelector("dialog:modal") ?? document.querySelector(".stMain");
  const scopes = [scope, ...(scope.matches("dialog") ? [] : document.querySelectorAll("header"))];

  function wordsIn(root) {
    const found = [];
    const add = (node, text, { left, right, top, bottom, width, height }, isTurned = false) => {
      // A line of type is taller than its letters.
      const [dx, dy] = isTurned ? [0.2 * width, 0] : [0, 0.2 * Math.min(height, 30)];
      const box = { left: left + dx, right: right - dx, top: top + dy, bottom: bottom - dy };
      if (width > 1 && height > 1) found.push({ node, text: text.trim().slice(0, 50), ...box });
    };
    for (const node of root.querySelectorAll("svg text, .katex-html > .base")) {
      const isTurned = /rotate\(-?90/.test(node.getAttribute("transform"));
      if (isSeen(node) && node.textContent.trim())
        add(node, node.textContent, node.getBoundingClientRect(), isTurned);
    }
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let text = walker.nextNode(); text; text = walker.nextNode()) {
      const node = text.parentElement;
      if (!text.data.trim() || !isSeen(node)) continue;
      if (node.matches("details:not([open])")) continue;
      if (node.closest("svg, .katex, canvas, select, textarea, .gd-unseen")) continue;
      const range = new Range();
      range.selectNodeContents(text);
      for (const line of range.getClientRects()) add(node, text.data, line);
    }
    return found;
  }

  /** Cuts a word down to what is seen of it, and says whether the rest cannot be scrolled to. */
  function isCutOff(word) {
    let isLost = false;
    for (let around = word.node; around !== document.body; around = around.parentElement) {
      if (around instanceof SVGElement && around.ownerSVGElement) continue;
      const style = getComputedStyle(around);
      const edge = around.getBoundingClientRect();
      if (style.overflow !== "visible" && edge.width <= 1) return (word.isHidden = true) && false;
      for (const [overflow, low, high] of [
        [style.overflowX, "left", "right"],
        [style.overflowY, "top", "bottom"],
      ]) {
        if (overflow === "visible") continue;
        const isOut = word[low] < edge[low] - SLACK || word[high] > edge[high] + SLACK;
        const isSideways = low === "left" && around.matches(".stMain");
        const scrolls = /auto|scroll/.test(overflow) && !mustFit && !isSideways;
        if (isOut && !scrolls) isLost = true;
        if (scrolls && around.matches(".stMain")) return isLost;
        [word[low], word[high]] = [Math.max(word[low], edge[low]), Math.min(word[high], edge[high])];
        if (word[low] >= word[high]) return (word.isHidden = true) && isLost;
      }
      if (style.position === "fixed") break;
    }
    return isLost;
  }

  const faults = [];
  const all = scopes.flatMap(wordsIn);
  for (const word of all) if (isCutOff(word)) faults.push(`cut off: ${word.text}`);
  // On a phone the player's buttons, and a number's sum, ride over the page.
  const rides = ({ node }) => getComputedStyle(node.closest(".gd-controls, .gd-sum") ?? node).position;
  const words = all.filter((word) => !word.isHidden && rides(word) !== "sticky");
  for (const [i, a] of words.entries())
    for (const b of words.slice(0, i)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      const isOneFormula = a.node.closest(".katex")?.contains(b.node);
      if (across > SLACK && down > SLACK && !isOneFormula) faults.push(`${a.text} over ${b.text}`);
    }
  const plots = [];
  for (const chart of [...scope.querySelectorAll(".gd-chart")].filter(isSeen)) {
    const whole = chart.getBoundingClientRect();
    const plot = (chart.querySelector(".nsewdrag") ?? chart).getBoundingClientRect();
    const name = chart.ariaLabel.split(".")[0];
    plots.push({ name, width: Math.round(plot.width), height: Math.round(plot.height) });
    const right = Math.min(whole.right, innerWidth);
    const bottom = Math.min(whole.bottom, mustFit ? innerHeight : Infinity);
    if (plot.right > right + SLACK || plot.bottom > bottom + SLACK || !chart.layout)
      faults.push(`axes cut off: ${name}`);
    for (const label of chart.querySelectorAll(".annotation[style*=hidden] text"))
      if (label.style.fontWeight === "600" && document.querySelector("[data-playing=false]"))
        faults.push(`line not named: ${label.textContent}`);
    for (const square of chart.querySelectorAll(".js-fill[style*='230, 159, 0']")) {
      const { left, right, top, bottom, width } = square.getBoundingClientRect();
      const out = Math.max(plot.left - left, right - plot.right, plot.top - top, bottom - plot.bottom);
      if (width && out > SLACK) faults.push("a square is cut off");
    }
    for (const name of ["xaxis", "yaxis"]) {
      const ticks = [...chart.querySelectorAll(`.${name[0]}tick text`)];
      const isOfNames = chart.layout?.[name]?.tickfont;
      if (isOfNames && !ticks.every(isSeen)) faults.push(`names left off an axis: ${name}`);
    }
  }
  const main = document.querySelector(".stMain");
  const sizes = [...main.querySelectorAll(".st-key-lesson .gd-say")].map(getComputedStyle);
  if (mustFit && sizes.some(({ fontSize }) => parseFloat(fontSize) < 18))
    faults.push("the lesson's words are too small for a hall");
  if (mustFit && main.scrollHeight > main.clientHeight) faults.push("the page scrolls");
  if (main.scrollWidth > main.clientWidth) faults.push("the page scrolls sideways");
  if (main.querySelector(".stException")) faults.push("an exception");
  return { faults, plots };
};
