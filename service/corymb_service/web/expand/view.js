// Expand: a query's related terms and its senses, from a collection or the documents in Explore.

import { button, counted, html, notice, replace } from "../../report/dom.js";
import { Activity } from "../activity.js";
import { call, collectionPath } from "../api.js";
import { choices, field, form, remember } from "../controls.js";
import { expansion } from "./expansion.js";

// No collection's name has a space.
const EXAMPLE = " example";
const EXPLORED = " explored";

export class ExpandView {
  #activity = new Activity();
  #from = html("select", { name: "collection", onchange: () => this.#expand() });
  #query = html("input", { name: "q", type: "search", dir: "auto", required: "" });
  #page = html("div", { class: "page" });
  #toolbar = form(
    () => this.#expand(),
    field("Query", this.#query),
    field("With words from", this.#from),
    html("button", { class: "primary" }, "Expand"),
  );
  element = html(
    "div",
    { class: "view expand scrolls" },
    html(
      "div",
      { class: "sheet" },
      html("div", { class: "toolbar" }, this.#toolbar),
      this.#activity.element,
      this.#page,
    ),
  );

  /** `explored` gives the source that is open in Explore, if any. */
  constructor(explored) {
    this.explored = explored;
  }

  enter(state) {
    this.#activity.run("Listing the collections…", async (signal) => {
      const { collections } = await call("collections", { signal });
      const open = this.explored();
      const sources = [
        ...collections.map(({ name, size }) => [name, `${name} (${counted(size, "document")})`]),
        ...(open && open.kind !== "example" ? [[EXPLORED, `${open.name}, from Explore`]] : []),
        [EXAMPLE, "The example’s search results"],
      ];
      const wanted = state.get("collection") ?? this.#from.value;
      replace(this.#from, choices(sources));
      if (sources.some(([value]) => value === wanted)) this.#from.value = wanted;
      this.#query.value = state.get("q") ?? this.#query.value;
      this.#expand();
    });
  }

  #expand() {
    const [from, query] = [this.#from.value, this.#query.value.trim()];
    if (!query) return void replace(this.#page, this.#invitation());
    if (!this.element.hidden) remember("expand", { collection: from, q: query });
    this.#activity.run("Expanding the query…", async (signal) => {
      replace(this.#page, expansion(query, await this.#ask(from, query, signal)));
    });
  }

  async #ask(from, query, signal) {
    const syntax = "lucene";
    if (from !== EXAMPLE && from !== EXPLORED) {
      return call(collectionPath(from, "expand"), { options: { q: query, syntax }, signal });
    }
    const { documents, textFields } =
      from === EXAMPLE ? await call("example", { signal }) : this.explored();
    return call("expand", { body: { query, syntax, fields: textFields, documents }, signal });
  }

  #invitation() {
    const tryExample = () => {
      this.#from.value = EXAMPLE;
      this.#query.value = "jaguar";
      this.#query.focus();
      this.#expand();
    };
    return notice(
      "Find the words that a search should also look for",
      "Type a query to see its related terms, their weights and, if it is ambiguous, its senses.",
      button("Try “jaguar” on the example", tryExample),
    );
  }
}
