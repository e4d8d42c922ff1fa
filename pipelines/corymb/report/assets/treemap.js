// The groups as tiles whose areas are their sizes, with their subgroups inside where there is room.

import { arrowKeys, button, colour, counted, html, number, replace, tabStop } from "./dom.js";
import { hierarchy, treemap, treemapSquarify } from "./vendor/d3-hierarchy.js";

const GAP = 3;
const HEADING = 30; // pixels above a group's subgroups

export class Treemap {
  element = arrowKeys(html("div", { class: "treemap", role: "group", "aria-label": "Treemap" }));
  #groups = [];
  #tiles = new Map();
  #chosen;

  constructor(select) {
    this.select = select;
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  show(groups) {
    this.#groups = groups;
    this.#draw();
  }

  mark(chosen) {
    this.#chosen = chosen;
    while (chosen && !this.#tiles.has(chosen)) chosen = chosen.parent;
    for (const [group, tile] of this.#tiles) tile.setAttribute("aria-current", group === chosen);
    tabStop(this.element, this.#tiles.get(chosen) ?? this.element.firstChild);
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.element;
    this.#tiles.clear();
    for (const box of layOut(this.#groups, { x: 0, y: 0, width, height }, GAP)) {
      const { x, y, width, height, group } = box;
      const inside = {
        x: x + GAP,
        y: y + HEADING,
        width: width - 2 * GAP,
        height: height - HEADING - GAP,
      };
      const roomy =
        inside.width > 90 && inside.width * inside.height > 4200 * group.children.length;
      const parts = roomy ? layOut(group.children, inside, 2) : [];
      this.#add(box, parts.length ? "tile divided" : "tile");
      for (const part of parts) this.#add(part, "tile part");
    }
    replace(this.element, [...this.#tiles.values()]);
    this.mark(this.#chosen);
  }

  #add({ x, y, width, height, group }, kind) {
    const divided = kind.includes("divided");
    const largest = divided ? 16 : group.parent ? 14 : 18;
    const longestWord = Math.max(...group.label.split(" ").map((word) => word.length), 5);
    const fitting = Math.min(Math.sqrt(width * height) / 7, (width - 12) / (0.62 * longestWord));
    const size = Math.max(10.5, Math.min(largest, divided ? width / 10 : fitting));
    const lines = divided ? 1 : Math.min(3, Math.floor((height - 8) / (1.2 * size)));
    const wraps = 0.62 * size * group.label.length > width - 8;
    const content = width > 36 &&
      lines > 0 && [
        html("span", { class: "label", dir: "auto" }, group.label),
        (divided || height > 2.6 * size + 14 * (wraps ? 3 : 1)) &&
          html("span", { class: "size" }, number(group.size)),
        !divided &&
          width > 110 &&
          height > 4 * size + 56 &&
          html("span", { class: "hint", dir: "auto" }, otherTerms(group)),
      ];
    const name = `${group.label}, ${counted(group.size, "document")}`;
    const pixels = Object.entries({ left: x, top: y, width, height, "font-size": size });
    const style = Object.fromEntries(pixels.map(([property, value]) => [property, `${value}px`]));
    const tile = button(content, () => this.select(group), {
      class: kind,
      title: `${name}\n${group.terms.join(", ")}`,
      "aria-label": name,
      style: { ...style, ...colour(group.colour), "--lines": lines },
    });
    this.#tiles.set(group, tile);
  }
}

function otherTerms({ label, terms }) {
  return terms
    .filter((term) => !label.includes(term))
    .slice(0, 4)
    .join(", ");
}

/** A box for each group that gets at least a pixel. The unclustered documents come last. */
function layOut(groups, { x, y, width, height }, gap) {
  const root = hierarchy({ groups }, (node) => node.groups)
    .sum((node) => node.size ?? 0)
    .sort((a, b) => (a.data.colour == null) - (b.data.colour == null) || b.value - a.value);
  treemap().tile(treemapSquarify.ratio(1.2)).size([width, height]).paddingInner(gap).round(true)(
    root,
  );
  return (root.children ?? [])
    .map(({ x0, x1, y0, y1, data }) => ({
      x: x + x0,
      y: y + y0,
      width: x1 - x0,
      height: y1 - y0,
      group: data,
    }))
    .filter((box) => box.width > 0 && box.height > 0);
}
