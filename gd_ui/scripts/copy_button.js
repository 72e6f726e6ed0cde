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
    const box = Object.assign(document.createElement("textarea"), { value: data.text });
    Object.assign(box, { readOnly: true, style: "position: fixed; opacity: 0" });
    host.append(box);
    box.focus();
    box.setSelectionRange(0, data.text.length);
    button.textContent = document.execCommand("copy") ? "Copied" : "Copy it by hand";
    box.remove();
    button.focus();
  };
  host.querySelector(".gd-copy")?.remove();
  host.append(button);
}
