// The groups as a list, best first. The chosen one opens to show its subgroups.

import { arrowKeys, button, colour, html, number, pagedList, replace, tabStop } from "./dom.js";

export class GroupList {
  element = arrowKeys(html("nav", { class: "groups", "aria-label": "Groups" }));
  #items = new Map();

  constructor(select) {
    this.select = select;
  }

  show(groups) {
    const largest = groups.reduce((most, group) => Math.max(most, group.size), 1);
    this.#items.clear();
    replace(
      this.element,
      pagedList(groups, 500, (group) => this.#item(group, largest)),
    );
    this.element.scrollTop = 0;
  }

  mark(chosen) {
    const path = new Set();
    for (let group = chosen; group; group = group.parent) path.add(group);
    for (const [group, item] of this.#items) {
      item.classList.toggle("open", path.has(group));
      item.firstChild.setAttribute("aria-current", group === chosen);
    }
    const row = this.#items.get(chosen)?.firstChild;
    tabStop(this.element, row ?? this.element.querySelector("button"));
    if (!row) return;
    // Not scrollIntoView, which would move a phone's whole page.
    const [outer, inner] = [this.element, row].map((one) => one.getBoundingClientRect());
    if (inner.top < outer.top || inner.bottom > outer.bottom) {
      this.element.scrollTop += inner.top - outer.top - outer.height / 3;
    }
  }

  #item(group, largest) {
    const content = [
      html("span", { class: "label", dir: "auto" }, group.label),
      html("span", { class: "size" }, number(group.size)),
      !group.parent && html("span", { class: "bar", style: { "--share": group.size / largest } }),
    ];
    const children = group.children.map((child) => this.#item(child, largest));
    const item = html(
      "li",
      { style: colour(group.colour) },
      button(content, () => this.select(group), { title: group.terms.join(", ") }),
      children.length > 0 && html("ol", {}, children),
    );
    this.#items.set(group, item);
    return item;
  }
}
