// Builds elements. Strings only ever become text nodes, so a document can hold no markup.

export function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replaces an element's children. Lists are flattened, and falsy children left out. */
export function replace(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

function fill(element, { style = {}, ...attributes } = {}, children) {
  // Set one by one, since the pages' policy forbids the style attribute.
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  return replace(element, children);
}

export function button(label, onclick, attributes) {
  return html("button", { type: "button", onclick, ...attributes }, label);
}

/** The address if it is an absolute http(s) one, and otherwise null. */
export function webAddress(text) {
  const url = URL.canParse(text) ? new URL(text) : null;
  return ["http:", "https:"].includes(url?.protocol) ? url : null;
}

/** A link if the address is a web one, and otherwise its content alone. */
export function link(address, ...content) {
  const href = webAddress(address)?.href;
  return href ? html("a", { href, target: "_blank", rel: "noreferrer" }, content) : content;
}

/** An empty or failed view: what happened, and what to do next. */
export function notice(heading, advice, ...actions) {
  return html(
    "div",
    { class: "notice" },
    html("h2", {}, heading),
    html("p", {}, advice),
    html("div", { class: "row" }, actions),
  );
}

/** A list that draws `step` items at a time, with a button for the next ones. */
export function pagedList(items, step, draw, attributes) {
  const list = html("ol", attributes);
  const more = button("", () => showMore()[0].querySelector("a, button, summary")?.focus(), {
    class: "more",
  });
  function showMore() {
    const added = items.slice(list.children.length, list.children.length + step).map(draw);
    list.append(...added);
    more.textContent = `Show more (${number(items.length - list.children.length)} left)`;
    more.hidden = list.children.length === items.length;
    return added;
  }
  showMore();
  return [list, more];
}

/** Makes a container's buttons one tab stop, with the arrow keys, Home and End to move in it. */
export function arrowKeys(container) {
  const buttons = () => [...container.querySelectorAll("button")].filter((b) => b.offsetParent);
  container.addEventListener("keydown", (event) => {
    const all = buttons();
    const at = all.indexOf(event.target);
    const moves = { ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1 };
    const target = { ...moves, Home: 0, End: all.length - 1 }[event.key];
    if (target === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    all[target]?.focus();
  });
  container.addEventListener("focusin", (event) => tabStop(container, event.target));
  return container;
}

export function tabStop(container, chosen) {
  for (const one of container.querySelectorAll("button")) one.tabIndex = one === chosen ? 0 : -1;
}

export const number = new Intl.NumberFormat("en").format;

export function counted(count, noun, plural = `${noun}s`) {
  return `${number(count)} ${count === 1 ? noun : plural}`;
}

export function percent(share) {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

/** Custom properties for the nth colour. Steps of the golden angle keep neighbours apart. */
export function colour(index) {
  return index == null
    ? { "--hue": 0, "--chroma": 0 }
    : { "--hue": (250 + 137.5 * index) % 360, "--chroma": 1 };
}

/** JSON.parse, but a whole number that would be rounded, such as a 64-bit id, becomes text. */
export function parseExactly(text) {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_, value, context) =>
    Math.abs(value) > Number.MAX_SAFE_INTEGER && /^-?\d+$/.test(context?.source)
      ? context.source
      : value,
  );
}
