// Form parts, dialogs and saving, for every view.

import { button, html } from "../report/dom.js";

export function field(name, control) {
  return html("label", { class: "field" }, html("span", {}, name), control);
}

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return html("form", { class: "fields", onsubmit }, children);
}

/** `choices` holds pairs of a value and its name. */
export function choices(pairs) {
  return pairs.map(([value, name = value]) => html("option", { value }, name));
}

export function fileButton(label, take, attributes) {
  const onchange = () => {
    const [file] = input.files;
    input.value = ""; // so that the same file can be chosen again
    if (file) take(file);
  };
  const input = html("input", { type: "file", hidden: "", "aria-label": label, onchange });
  return [button(label, () => input.click(), attributes), input];
}

/** Opens a modal dialog, which is removed when it closes. */
export function dialog(title, ...content) {
  const close = button("×", () => element.close(), { class: "close", "aria-label": "Close" });
  const element = html(
    "dialog",
    { "aria-label": title, onclose: () => element.remove() },
    html("h2", {}, title),
    content,
    close,
  );
  document.body.append(element);
  element.showModal();
  return element;
}

export function codeBlock(title, code) {
  const block = html("pre", { tabindex: 0 }, code);
  const copy = button(
    "Copy",
    async () => {
      try {
        await navigator.clipboard.writeText(code);
        copy.textContent = "Copied";
      } catch {
        // Only localhost and https pages have a clipboard.
        getSelection().selectAllChildren(block);
        copy.textContent = "Selected: press Ctrl+C";
      }
    },
    { "aria-live": "polite" },
  );
  return html("section", { class: "code" }, html("header", {}, html("h3", {}, title), copy), block);
}

export function save(name, blob) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const asJson = (value) => new Blob([JSON.stringify(value)], { type: "application/json" });

/** Keeps a view's state in the address, to bookmark or share. */
export function remember(view, state) {
  const given = Object.entries(state).filter(([, value]) => value);
  history.replaceState(null, "", `#${view}?${new URLSearchParams(given)}`);
}
