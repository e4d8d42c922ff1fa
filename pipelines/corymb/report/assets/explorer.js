// A result in three panes: the list of groups, a chart, and the chosen group's documents.

import { groupDetails } from "./documents.js";
import { counted, html, notice, number, replace } from "./dom.js";
import { GroupList } from "./list.js";
import { Treemap } from "./treemap.js";

const NARROW = matchMedia("(max-width: 720px)");

export class Explorer {
  groups = [];
  #documents = new Map();
  #list = new GroupList((group) => this.select(group));
  #treemap = new Treemap((group) => this.select(group));
  #details = html("section", { class: "details", "aria-label": "Documents" });
  #summary = html("p", { class: "summary", role: "status" });

  /** The chart's pane, with the treemap in it. The workbench adds a dendrogram. */
  charts = html("div", { class: "charts" }, this.#treemap.element);
  heading = html("div", { class: "heading" }, this.#summary);
  element = html(
    "div",
    { class: "explorer" },
    this.#list.element,
    html("section", { class: "overview", "aria-label": "Chart" }, this.heading, this.charts),
    this.#details,
  );

  /** `documents` are previews. `colourOf` gives a top-level cluster's colour, by number. */
  show(result, documents, colourOf = (_, rank) => rank) {
    const members = result.clusters.flatMap((cluster) => cluster.documents);
    const total = new Set(members).size + result.unclustered.length;
    this.#documents = new Map(documents.map((one) => [one.id, one]));
    this.groups = result.clusters.map((one, rank) => asGroup(one, total, colourOf(one, rank)));
    if (result.unclustered.length) this.groups.push(asGroup(leftOver(result.unclustered), total));
    replace(this.#summary, summary(result, total));
    this.#list.show(this.groups);
    this.#treemap.show(this.groups);
    this.#open(this.groups[0]);
  }

  select(group) {
    const hadFocus = this.#details.contains(document.activeElement);
    this.#open(group);
    if (hadFocus) this.#details.querySelector("h2").focus();
    if (NARROW.matches) this.#details.scrollIntoView({ block: "start" });
  }

  #open(group) {
    this.#list.mark(group);
    this.#treemap.mark(group);
    replace(
      this.#details,
      group
        ? groupDetails(group, this.#documents, (other) => this.select(other))
        : notice("No documents", "Give corymb a few texts to group."),
    );
    this.#details.scrollTop = 0;
  }
}

function asGroup(cluster, total, colour = null, parent = null) {
  const group = { ...cluster, colour, parent, share: cluster.size / total };
  group.children = cluster.children.map((child) => asGroup(child, total, colour, group));
  return group;
}

function leftOver(documents) {
  const remark = "These are blank, or have too little in common with any group.";
  return {
    label: "Unclustered",
    terms: [],
    size: documents.length,
    documents,
    children: [],
    remark,
  };
}

function summary({ clusters, unclustered, meta }, total) {
  const language = new Intl.DisplayNames("en", { type: "language" });
  const facts = [
    unclustered.length && `${number(unclustered.length)} unclustered`,
    meta.method,
    meta.vectors,
    /^[a-z]{2}$/.test(meta.language) && language.of(meta.language),
  ];
  return [
    html("b", {}, `${counted(total, "document")} in ${counted(clusters.length, "group")}`),
    html("span", { class: "quiet" }, facts.filter(Boolean).join(" · ")),
  ];
}
