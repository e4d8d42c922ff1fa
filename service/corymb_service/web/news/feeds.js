// A collection's feeds, with the failing ones first and why they fail.

import { button, counted, html, pagedList, replace } from "../../report/dom.js";
import { moment } from "../../report/times.js";
import { Activity } from "../activity.js";
import { call, collectionPath } from "../api.js";

const ORDER = ["failing", "pending", "ok"];

export class FeedList {
  element = html("section", { class: "card feeds", tabindex: -1 });
  /** Leads to the list, which may be far down the page. */
  alarm = button("", () => this.element.focus(), { class: "wrong", hidden: "" });
  #activity = new Activity();

  constructor(changed) {
    this.changed = changed;
  }

  async load(collection, signal) {
    const { feeds } = await call(collectionPath(collection, "feeds"), { signal });
    feeds.sort((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status));
    const [failing, pending] = ORDER.map(
      (status) => feeds.filter((feed) => feed.status === status).length,
    );
    this.alarm.hidden = !failing;
    this.alarm.textContent = `${counted(failing, "feed")} failing`;
    replace(
      this.element,
      html("h2", {}, "Feeds"),
      html(
        "p",
        { class: "facts" },
        html(
          "span",
          {},
          feeds.length
            ? counted(feeds.length, "feed")
            : "None. With one, new articles arrive by themselves.",
        ),
        failing > 0 && html("span", { class: "wrong" }, `${failing} failing`),
        pending > 0 && html("span", {}, `${pending} waiting: refresh in a moment`),
      ),
      this.#activity.element,
      pagedList(feeds, 20, (feed) => this.#item(collection, feed)),
    );
  }

  #item(collection, { id, url, title, status, error, checked, entries }) {
    const name = title || url;
    const action = (label, doing, method, rest, confirmed = () => true) => {
      const work = async (signal) => {
        await call(collectionPath(collection, `feeds/${id}${rest}`), { method, signal });
        this.changed();
      };
      const onclick = () => confirmed() && this.#activity.run(doing, work);
      return button(label, onclick, { class: "inline", "aria-label": `${label}: ${name}` });
    };
    const states = {
      failing: "Failing",
      pending: "Not fetched yet",
      ok: counted(entries ?? 0, "entry", "entries"),
    };
    return html(
      "li",
      { class: status },
      html("h3", { title: url }, html("bdi", {}, name)),
      error && html("p", { class: "wrong" }, error),
      html("p", { class: "facts" }, html("span", {}, states[status]), checked && moment(checked)),
      html(
        "p",
        { class: "row" },
        action("Fetch now", "Fetching the feed…", "POST", "/refresh"),
        action("Remove", "Removing the feed…", "DELETE", "", () =>
          confirm(`Remove ${name}? Its articles stay.`),
        ),
      ),
    );
  }
}
