// An expanded query: its weighted terms, its senses, and its form for a search engine.

import { colour, html, notice, pagedList, percent } from "../../report/dom.js";
import { codeBlock } from "../controls.js";

const TERMS_OF_A_SENSE = 8;

export function expansion(query, { terms, senses, query: rendered }) {
  const asked = query.toLowerCase().split(/\s+/);
  const isAsked = ({ term }) =>
    term
      .toLowerCase()
      .split(" ")
      .every((word) => asked.includes(word));
  if (terms.every(isAsked)) {
    return notice(
      "Nothing to add",
      "These documents say too little about it. Try other words, or another source.",
    );
  }
  const sense = ({ label, share, terms }, rank) =>
    html(
      "section",
      { class: "card sense", style: colour(rank) },
      html(
        "header",
        {},
        html("h3", { dir: "auto" }, label),
        html("span", { class: "quiet" }, percent(share)),
      ),
      weights(terms.filter((one) => !isAsked(one)).slice(0, TERMS_OF_A_SENSE), isAsked),
    );
  return [
    html(
      "div",
      {},
      html("h2", {}, "Terms"),
      html("section", { class: "card" }, weights(terms, isAsked)),
    ),
    html(
      "div",
      {},
      html("h2", {}, "Senses"),
      senses.length
        ? html("div", { class: "senses" }, senses.map(sense))
        : html("p", { class: "card quiet" }, "These documents show no distinct senses of it."),
      html("h2", {}, "For your search engine"),
      html(
        "div",
        { class: "card" },
        codeBlock("Lucene syntax, as Solr and Elasticsearch take it", rendered),
      ),
    ),
  ];
}

/** Bars are scaled to the added terms, which the query's own words would dwarf. */
function weights(terms, isAsked) {
  const heaviest = Math.max(...terms.filter((one) => !isAsked(one)).map(({ weight }) => weight));
  const row = (one) =>
    html(
      "li",
      {},
      html(isAsked(one) ? "b" : "span", { dir: "auto" }, one.term),
      isAsked(one)
        ? html("small", {}, "in the query")
        : html("span", { class: "bar", style: { "--share": one.weight / heaviest } }),
      html("small", {}, one.weight.toFixed(3)),
    );
  return pagedList(terms, 30, row, { class: "weights" });
}
