// One story: its headline and sources, and on request its articles in time order.

import { originOf } from "../../report/documents.js";
import { colour, counted, html, link, pagedList, replace } from "../../report/dom.js";
import { moment } from "../../report/times.js";
import { Activity } from "../activity.js";
import { call, collectionPath } from "../api.js";

const SOURCES_SHOWN = 5;
const MOST_ARTICLES = 2000;

/** Previews of a collection's articles. */
export async function articles(collection, ids, signal) {
  const path = collectionPath(collection, "documents/preview");
  return (await call(path, { body: { ids }, signal })).documents;
}

/** `story.lead` is the preview of its representative article. */
export function storyCard(collection, story, rank) {
  const { headline, label, summary, size, reports } = story;
  const origin = originOf(story.lead ?? {});
  const plain = (name) => name?.toLowerCase().replace(/^www\./, "");
  const sources = story.sources.filter((name) => plain(name) !== plain(origin));
  const others = sources.length - SOURCES_SHOWN;
  return html(
    "article",
    { class: "card story", tabindex: -1, style: colour(rank) },
    html(
      "p",
      { class: "facts" },
      size > 1 && label && html("bdi", { class: "kicker" }, label),
      origin && html("bdi", {}, origin),
      moment(story.last),
    ),
    html("h2", { dir: "auto" }, link(story.url, headline || "An article with no text")),
    summary && html("p", { class: "standfirst", dir: "auto" }, summary),
    sources.length > 0 &&
      html(
        "p",
        { class: "sources" },
        "Also in ",
        sources.slice(0, SOURCES_SHOWN).map((name, at) => [at > 0 && ", ", html("bdi", {}, name)]),
        others > 0 && ` and ${others} more`,
      ),
    size > 1 &&
      coverage(
        collection,
        story,
        counted(size, "article") +
          (size > reports ? `, ${counted(size - reports, "reprint")} folded` : ""),
      ),
  );
}

function coverage(collection, story, title) {
  const activity = new Activity();
  const list = html("div", { class: "articles" });
  const load = async (signal) => {
    const documents = await articles(collection, story.documents.slice(-MOST_ARTICLES), signal);
    replace(list, pagedList(folded(documents, story.reprints), 20, report, { class: "coverage" }));
    return story.size > MOST_ARTICLES && `These are the last ${counted(MOST_ARTICLES, "article")}.`;
  };
  const ontoggle = ({ target }) =>
    target.open && !list.firstChild && activity.run("Fetching the articles…", load);
  return html("details", { ontoggle }, html("summary", {}, title), activity.element, list);
}

/** Lists of the articles that are one text, each and all in time order. */
function folded(previews, reprints) {
  const textOf = new Map(reprints.flatMap((ids) => ids.map((id) => [id, ids])));
  const inOrder = previews.toSorted((a, b) => (a.date ?? "z").localeCompare(b.date ?? "z"));
  return [...Map.groupBy(inOrder, (one) => textOf.get(one.id) ?? one).values()];
}

function report([first, ...copies]) {
  const facts = (one, name) =>
    html("p", { class: "facts" }, one.date && moment(one.date), name && html("bdi", {}, name));
  return html(
    "li",
    {},
    facts(first, originOf(first)),
    html(
      "p",
      { dir: "auto" },
      link(first.url, first.title ?? first.text?.slice(0, 200) ?? `Article ${first.id}`),
    ),
    copies.length > 0 &&
      html(
        "details",
        {},
        html("summary", {}, counted(copies.length, "reprint")),
        copies.map((copy) => facts(copy, link(copy.url, originOf(copy) ?? `Article ${copy.id}`))),
      ),
  );
}
