// The options of /v1/cluster that the page offers.

import { button, html } from "../../report/dom.js";
import { choices, dialog, field, form } from "../controls.js";

export const TREE_METHODS = [
  "average",
  "group-average",
  "centroid",
  "single",
  "complete",
  "bisecting",
];
const FLAT_METHODS = ["kmeans", "medoids", "mixture"];
const AUTO = ["auto", "Automatic"];

export class OptionsForm {
  #source = null;
  #fields = [];
  #controls = {
    query: html("input", { name: "query", dir: "auto", placeholder: "None" }),
    k: html("input", { name: "k", type: "number", min: 1, placeholder: "Auto" }),
    method: html(
      "select",
      { name: "method" },
      choices([AUTO]),
      html("optgroup", { label: "Trees" }, choices(TREE_METHODS.map((name) => [name]))),
      html("optgroup", { label: "Flat" }, choices(FLAT_METHODS.map((name) => [name]))),
    ),
    vectors: html(
      "select",
      { name: "vectors" },
      choices([AUTO, ["tfidf", "TF-IDF"], ["encoder", "Encoder"]]),
    ),
    language: html("select", { name: "language" }, choices([AUTO, ...languages()])),
  };
  #fieldsButton = button("Fields…", () => this.chooseFields());

  constructor(changed) {
    this.changed = changed;
    const { query, k, method, vectors, language } = this.#controls;
    this.element = form(
      () => {},
      field("Search query", query),
      field("Groups", k),
      field("Method", method),
      field("Vectors", vectors),
      field("Language", language),
      this.#fieldsButton,
      button("Reset", () => {
        this.reset(this.#source);
        changed();
      }),
    );
    this.element.addEventListener("change", () => this.element.reportValidity() && changed());
  }

  reset(source) {
    this.#source = source;
    this.#fields = [];
    this.element.reset();
    this.set({ query: source.query ?? "" });
    this.#fieldsButton.hidden = !source.fields.length;
  }

  set(values) {
    for (const [name, value] of Object.entries(values)) this.#controls[name].value = value;
  }

  /** The options that are not the defaults, and two levels of groups. */
  values() {
    const { query, k, ...lists } = this.#controls;
    const chosen = Object.entries(lists).filter(([, list]) => list.value !== "auto");
    return {
      // An empty query overrules the one that a file names.
      ...((query.value.trim() || this.#source.query) && { query: query.value.trim() }),
      ...(k.value && { k: k.valueAsNumber }),
      ...Object.fromEntries(chosen.map(([name, list]) => [name, list.value])),
      ...(this.#fields.length && { fields: this.#fields }),
      depth: 2,
    };
  }

  chooseFields() {
    const boxes = this.#source.fields.map((value) =>
      html("input", { type: "checkbox", value, checked: this.#fields.includes(value) }),
    );
    const apply = () => {
      this.#fields = boxes.filter((box) => box.checked).map((box) => box.value);
      asked.close();
      this.changed();
    };
    const asked = dialog(
      "Which fields hold the text?",
      html(
        "p",
        { class: "quiet" },
        "With none ticked, corymb reads those with usual names, such as title and text.",
      ),
      html(
        "div",
        { class: "row ticks" },
        boxes.map((box) => html("label", {}, box, html("bdi", {}, box.value))),
      ),
      form(apply, html("button", { class: "primary" }, "Group by these")),
    );
  }
}

/** Each two-letter code that the browser can name. */
function languages() {
  const names = new Intl.DisplayNames("en", { type: "language", fallback: "none" });
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  return letters
    .flatMap((first) => letters.map((second) => first + second))
    .filter((code) => names.of(code) && Intl.getCanonicalLocales(code)[0] === code)
    .map((code) => [code, names.of(code)])
    .sort(([, one], [, other]) => one.localeCompare(other));
}
