// Explore: documents in, and groups to look through, regroup and take away.

import { button, counted, html } from "../../report/dom.js";
import { Explorer } from "../../report/explorer.js";
import { Activity } from "../activity.js";
import { call, readFile } from "../api.js";
import { Dendrogram } from "./dendrogram.js";
import { OptionsForm } from "./options.js";
import { showCode, showDownloads } from "./sharing.js";
import { startPage } from "./start.js";
import { Tree } from "./tree.js";

export class ExploreView {
  /** { name, kind, documents, query, fields, notes, textFields }, or null before any is opened. */
  source = null;
  /** What is on show: { source, options, result, previews }. */
  #shown = null;

  #activity = new Activity();
  #growing = new Activity(); // of the tree, which must not cancel a regrouping
  #explorer = new Explorer();
  #options = new OptionsForm(() => this.#group());
  #dendrogram = new Dendrogram(
    (k) => this.#cut(k),
    (group) => this.#explorer.select(group),
  );
  #start = startPage({
    example: () => this.#openExample(),
    file: (file) => this.open(file),
    text: (text) => this.open(new File([text], "Pasted text"), "pasted"),
  });
  #name = html("bdi", { class: "source" });
  #toolbar = html(
    "div",
    { class: "toolbar", hidden: "" },
    html(
      "div",
      { class: "field" },
      html("span", {}, this.#name),
      button("Open other…", () => this.#close()),
    ),
    this.#options.element,
    html(
      "div",
      { class: "row" },
      button("Download…", () => showDownloads(this.#shown)),
      button("Code…", () => showCode(this.#shown)),
    ),
  );
  #chartButtons = ["Treemap", "Dendrogram"].map((name, at) =>
    button(name, () => this.#showChart(at)),
  );
  element = html(
    "div",
    { class: "view explore", tabindex: -1 },
    this.#toolbar,
    this.#activity.element,
    this.#growing.element,
    this.#start,
    this.#explorer.element,
  );

  constructor() {
    this.#explorer.heading.append(html("div", { class: "switch" }, this.#chartButtons));
    this.#explorer.charts.append(this.#dendrogram.element);
    this.#setSource(null);
  }

  open(file, kind = "file") {
    this.#load(file.name, kind, (signal) => readFile(file, signal));
  }

  #openExample() {
    this.#load("Example", "example", (signal) => call("example", { signal }));
  }

  #load(name, kind, read) {
    this.#activity.run(`Reading ${name}…`, async (signal) => {
      const found = await read(signal);
      if (!found.documents.length) throw new Error(`${name} holds no documents. Try another.`);
      this.#setSource({ name, kind, fields: [], notes: [], ...found });
      this.#options.reset(this.source);
      this.element.focus({ preventScroll: true }); // the button that had it is gone
      this.#group();
    });
  }

  #close() {
    this.#activity.stop();
    this.#setSource(null);
    this.#start.querySelector("button").focus();
  }

  #setSource(source) {
    this.source = source;
    this.#name.textContent = source?.name ?? "";
    this.#start.hidden = source !== null;
    this.#toolbar.hidden = source === null;
    this.#setShown(null);
    this.#dendrogram.clear();
    this.#showChart(0);
  }

  #setShown(shown) {
    this.#shown = shown;
    this.#explorer.element.hidden = !shown;
    for (const action of this.#toolbar.lastChild.children) action.disabled = !shown;
  }

  #group() {
    const { source } = this;
    const { documents } = source;
    const options = this.#options.values();
    const { fields } = options;
    const earlier = String(this.#shown?.options.fields) === String(fields) && this.#shown;
    const work = async (signal) => {
      const [result, previews] = await Promise.all([
        call("cluster", { body: { ...options, documents }, signal }),
        earlier?.previews ??
          call("preview", { body: { fields, documents }, signal }).then((got) => got.documents),
      ]);
      const tree = this.#dendrogram.tree;
      const isCut = tree?.suits(source, options) && tree.method === result.meta.method;
      source.textFields = fields;
      this.#setShown({ source, options, result, previews });
      this.#explorer.show(result, previews, isCut ? tree.colours(result.clusters) : undefined);
      this.#drawTree();
      return source.notes.join("\n");
    };
    const remedy =
      !this.#shown &&
      source.fields.length > 0 &&
      button("Choose the text fields…", () => this.#options.chooseFields());
    this.#activity.run(`Grouping ${counted(documents.length, "document")}…`, work, remedy);
  }

  #cut(k) {
    this.#options.set({ k, method: this.#dendrogram.tree.method });
    this.#group();
  }

  #showChart(chosen) {
    this.#chartButtons.forEach((one, at) => {
      one.ariaPressed = at === chosen;
      this.#explorer.charts.children[at].hidden = at !== chosen;
    });
    this.#drawTree();
  }

  /** A tree is only built once somebody looks at it. */
  #drawTree() {
    this.#growing.stop();
    if (this.#dendrogram.element.hidden) return;
    const { source, options, result, previews } = this.#shown;
    const draw = (tree) => this.#dendrogram.show(tree, this.#explorer.groups, result.meta.method);
    if (this.#dendrogram.tree?.suits(source, options)) return draw(this.#dendrogram.tree);
    this.#dendrogram.clear();
    this.#growing.run("Building the tree…", async (signal) => {
      draw(await Tree.fetch(source, options, previews, signal));
    });
  }
}
