// The first page: three ways to bring documents.

import { button, html } from "../../report/dom.js";
import { fileButton, form } from "../controls.js";

const PASTE =
  "One text on each line, CSV, JSON, or a response from Elasticsearch, OpenSearch, " +
  "Solr or Meilisearch";

export function startPage(open) {
  const pasted = html("textarea", {
    rows: 5,
    required: "",
    dir: "auto",
    placeholder: PASTE,
    "aria-label": "Text to group",
  });
  const way = (title, about, ...content) =>
    html(
      "section",
      { class: "card" },
      html("h3", {}, title),
      about && html("p", { class: "quiet" }, about),
      content,
    );
  return html(
    "div",
    { class: "scrolls" },
    html(
      "div",
      { class: "start" },
      html("h2", {}, "See what your documents are about"),
      html(
        "p",
        { class: "lead quiet" },
        "corymb groups texts by topic and names the groups. There is nothing to tune.",
      ),
      way(
        "Try the example",
        "Some search results for “jaguar”. How many different things does the word mean?",
        button("Group the example", open.example, { class: "primary" }),
      ),
      way(
        "Drop a file anywhere",
        "CSV, Excel, JSON, JSON Lines, Parquet, a feed, Carrot2’s XML or plain text.",
        fileButton("Choose a file…", open.file),
      ),
      way(
        "Or paste",
        null,
        form(() => open.text(pasted.value), pasted, html("button", {}, "Group the text")),
      ),
    ),
  );
}
