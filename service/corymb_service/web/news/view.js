// News: a collection's stories as a front page, beside their timeline and the collection's feeds.

import { button, counted, html, notice, replace } from "../../report/dom.js";
import { Activity } from "../activity.js";
import { call, collectionPath } from "../api.js";
import { choices, field, remember } from "../controls.js";
import { showAdding } from "./adding.js";
import { FeedList } from "./feeds.js";
import { articles, storyCard } from "./story.js";
import { timeline } from "./timeline.js";

const PAGE = 25; // the lead story, and twelve rows of two

export class NewsView {
  #activity = new Activity();
  #feeds = new FeedList(() => this.#load());
  #collection = html("select", { name: "collection", onchange: () => this.#load() });
  #order = html(
    "select",
    { name: "order", onchange: () => this.#load() },
    choices([
      ["heat", "Top stories"],
      ["time", "Latest"],
    ]),
  );
  #toolbar = html(
    "div",
    { class: "toolbar", hidden: "" },
    field("Collection", this.#collection),
    field("Show", this.#order),
    html(
      "div",
      { class: "row" },
      this.#feeds.alarm,
      button("Refresh", () => this.#load()),
      button("Add news…", () => this.open()),
    ),
  );
  #page = html("div", { class: "page" });
  element = html(
    "div",
    { class: "view news scrolls" },
    html("div", { class: "sheet" }, this.#toolbar, this.#activity.element, this.#page),
  );

  enter(state) {
    this.#load(state.get("collection") ?? this.#collection.value);
  }

  open(file) {
    showAdding(this.#collection.value || "news", (name) => this.#load(name), file);
  }

  #load(wanted = this.#collection.value) {
    this.#activity.run("Gathering the stories…", async (signal) => {
      const { collections } = await call("collections", { signal });
      const chosen = collections.find(({ name }) => name === wanted) ?? collections[0];
      this.#toolbar.hidden = !chosen;
      if (!chosen) return void replace(this.#page, this.#nothingYet("No news yet"));
      const named = ({ name, size }) => [name, `${name} (${counted(size, "article")})`];
      replace(this.#collection, choices(collections.map(named))).value = chosen.name;
      if (!this.element.hidden) remember("news", { collection: chosen.name });
      const [first] = await Promise.all([
        this.#stories(chosen.name, null, signal),
        this.#feeds.load(chosen.name, signal),
      ]);
      this.#show(chosen.name, first);
    });
  }

  async #stories(name, cursor, signal) {
    const options = { order: this.#order.value, limit: cursor ? PAGE - 1 : PAGE, cursor };
    const page = await call(collectionPath(name, "stories"), { options, signal });
    const leads = await articles(
      name,
      page.stories.map((story) => story.representative),
      signal,
    );
    for (const story of page.stories)
      story.lead = leads.find(({ id }) => id === story.representative);
    return page;
  }

  #show(name, first) {
    const cards = html("div", { class: "stories" });
    let cursor;
    const add = ({ stories, next }) => {
      const added = stories.map((story, at) => storyCard(name, story, cards.children.length + at));
      cards.append(...added);
      more.hidden = !(cursor = next);
      return added;
    };
    const addNext = async (signal) => add(await this.#stories(name, cursor, signal))[0]?.focus();
    const more = button("More stories", () => this.#activity.run("Fetching more…", addNext), {
      class: "more",
    });
    const shown = add(first);
    replace(
      this.#page,
      html("div", {}, shown.length ? [cards, more] : this.#nothingYet("No articles yet")),
      html(
        "aside",
        {},
        timeline(first.stories, (at) => shown[at].focus()),
        this.#feeds.element,
      ),
    );
  }

  #nothingYet(heading) {
    return notice(
      heading,
      "Add a feed, an OPML list of feeds or a file of articles. Reports of one event become one story.",
      button("Add news…", () => this.open(), { class: "primary" }),
    );
  }
}
