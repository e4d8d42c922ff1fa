// One story: its headline and sources, and on request its articles in time order.

import { colour, counted, html, link, pagedList, replace, webAddress } from "../../report/dom.js";
import { Activity } from "../activity.js";
import { call, collectionPath } from "../api.js";
import { moment } from "./times.js";

const SOURCES_SHOWN = 5;
const MOST_ARTICLES = 2000;

export function storyCard(collection, story, rank) {
  const { headline, label, summary, sources, size, reports } = story;
  const others = sources.length - SOURCES_SHOWN;
  return html(
    "article",
    { class: "card story", tabindex: -1, style: colour(rank) },
    html(
      "p",
      { class: "facts" },
      size > 1 && label && html("bdi", { class: "kicker" }, label),
      moment(story.last),
    ),
    html("h2", { dir: "auto" }, link(story.url, headline || "An article with no text")),
    summary && html("p", { class: "standfirst", dir: "auto" }, summary),
    sources.length > 0 &&
      html(
        "p",
        { class: "sources" },
        sources.length > 1 ? "Also in " : "In ",
        sources.slice(0, SOURCES_SHOWN).map((name, at) => [at > 0 && ", ", html("bdi", {}, name)]),
        others > 0 && ` and ${others} more`,
      ),
    size > 1 &&
      coverage(
        collection,
        story,
        counted(size, "article") + (size > reports ? `, ${counted(size - reports, "reprint")} folded` : ""),
      ),
  );
}

function coverage(collection, story, title) {
  const activity = new Activity();
  const list = html("div");
  const load = async (signal) => {
    const body = { ids: story.documents.slice(-MOST_ARTICLES) };
    const stored = await call(collectionPath(collection, "documents/get"), { body, signal });
    const { documents } = await call("preview", { body: stored, signal });
    replace(list, pagedList(folded(documents, story.reprints), 20, report, { class: "coverage" }));
    return story.size > MOST_ARTICLES && `These are the last ${counted(MOST_ARTICLES, "article")}.`;
  };
  const ontoggle = ({ target }) => target.open && !list.firstChild && activity.run("Fetching the articles…", load);
  return html("details", { ontoggle }, html("summary", {}, title), activity.element, list);
}

/** Lists of the articles that are one text, each and all in time order. */
function folded(articles, reprints) {
  const textOf = new Map(reprints.flatMap((ids) => ids.map((id) => [id, ids])));
  const inOrder = articles.toSorted((a, b) => (a.date ?? "z").localeCompare(b.date ?? "z"));
  return [...Map.groupBy(inOrder, (one) => textOf.get(one.id) ?? one).values()];
}

function report([first, ...copies]) {
  const origin = (one) => one.source || webAddress(one.url)?.hostname;
  const facts = (one, name) =>
    html("p", { class: "facts" }, one.date && moment(one.date), name && html("bdi", {}, name));
  return html(
    "li",
    {},
    facts(first, origin(first)),
    html("p", { dir: "auto" }, link(first.url, first.title ?? first.text?.slice(0, 200) ?? `Article ${first.id}`)),
    copies.length > 0 &&
      html(
        "details",
        {},
        html("summary", {}, counted(copies.length, "reprint")),
        copies.map((copy) => facts(copy, link(copy.url, origin(copy) ?? `Article ${copy.id}`))),
      ),
  );
}
