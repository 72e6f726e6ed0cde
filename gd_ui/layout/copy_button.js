/**
 * A button that copies `data.text`.
 * @param {{parentElement: HTMLElement, data: {label: string, text: string}}} component
 */
export default function mount({ parentElement: host, data }) {
  const button = Object.assign(document.createElement("button"), {
    className: "gd-copy",
    textContent: data.label,
  });
  button.onclick = () => {
    // The clipboard API is missing on plain http, which is how a classroom's network serves.
    const copy = (event) => {
      event.clipboardData.setData("text/plain", data.text);
      event.preventDefault();
      button.textContent = "Copied";
    };
    document.addEventListener("copy", copy, { once: true });
    document.execCommand("copy");
  };
  host.querySelector(".gd-copy")?.remove();
  host.append(button);
}
