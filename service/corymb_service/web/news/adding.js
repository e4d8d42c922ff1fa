// The dialog that adds a feed, a list of feeds or a file of articles to a collection.

import { counted, html } from "../../report/dom.js";
import { Activity } from "../activity.js";
import { call, collectionPath, readFile } from "../api.js";
import { dialog, field, fileButton, form } from "../controls.js";

/** `added` takes the collection's name. A `dropped` file is offered, since storing it is lasting. */
export function showAdding(collection, added, dropped) {
  const activity = new Activity();
  const name = html("input", { name: "name", value: collection, required: "" });
  const url = html("input", {
    name: "url",
    required: "",
    autofocus: !dropped,
    inputmode: "url",
    placeholder: "https://…",
  });
  const add = (doing, work) =>
    name.reportValidity() &&
    activity.run(doing, async (signal) => {
      const into = name.value.trim();
      const report = await work(into, signal);
      added(into);
      return report;
    });
  const addFeed = () =>
    add("Fetching the feed…", (into, signal) => subscribe(into, url.value.trim(), signal));
  const addFile = (file) =>
    add(`Adding ${file.name}…`, (into, signal) => store(into, file, signal));
  dialog(
    "Add news",
    field("To the collection (a new name makes one)", name),
    dropped
      ? form(
          () => addFile(dropped),
          html("button", { class: "primary", autofocus: "" }, `Add ${dropped.name}`),
        )
      : [
          form(
            addFeed,
            field("The address of an RSS, Atom or JSON feed", url),
            html("button", { class: "primary" }, "Add the feed"),
          ),
          html(
            "p",
            { class: "row" },
            fileButton("Choose a file…", addFile),
            html(
              "span",
              { class: "quiet" },
              "An OPML list of feeds, or articles as CSV, Excel or JSON.",
            ),
          ),
        ],
    activity.element,
  );
}

async function subscribe(collection, url, signal) {
  const feed = await call(collectionPath(collection, "feeds"), { body: { url }, signal });
  return feed.error
    ? `Added, but its first fetch failed. ${feed.error}`
    : `Added ${feed.title || feed.url}, with ${counted(feed.entries ?? 0, "entry", "entries")}.`;
}

async function store(collection, file, signal) {
  if (/\.opml$/i.test(file.name) || /<opml\b/i.test(await file.slice(0, 2000).text())) {
    const { feeds, refused } = await call(collectionPath(collection, "feeds"), {
      body: file,
      signal,
    });
    const reasons = refused.map(({ url, error }) => `Refused ${url}: ${error}`);
    return [
      `Added ${counted(feeds.length, "feed")}, to be fetched in the background.`,
      ...reasons,
    ].join("\n");
  }
  const { documents, notes } = await readFile(file, signal);
  const { added, replaced } = await call(collectionPath(collection, "documents"), {
    body: { documents },
    signal,
  });
  return [
    `Added ${counted(added, "article")}${replaced ? ` and replaced ${replaced}` : ""}.`,
    ...notes,
  ].join("\n");
}
