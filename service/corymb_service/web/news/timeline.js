// The leading stories on one time axis, each from its first article to its last.

import { arrowKeys, button, colour, html, number } from "../../report/dom.js";
import { exactly } from "../../report/times.js";

const MOST_STORIES = 12;

/** `choose` takes a story's place in `all`. With no span of time, there is no timeline. */
export function timeline(all, choose) {
  const stories = all.slice(0, MOST_STORIES);
  const start = Math.min(...stories.map((story) => Date.parse(story.first)));
  const end = Math.max(...stories.map((story) => Date.parse(story.last)));
  if (!(end > start)) return null;
  const share = (time) => (Date.parse(time) - start) / (end - start);
  const row = ({ label, headline, size, first, last }, at) =>
    button(
      [
        html("bdi", {}, size > 1 ? label : headline),
        html("small", {}, number(size)),
        html("span", { class: "track" }, html("span", { class: "span" })),
      ],
      () => choose(at),
      {
        title: `${exactly(first)} to ${exactly(last)}`,
        tabindex: at ? -1 : 0,
        style: { ...colour(at), "--from": share(first), "--to": share(last) },
      },
    );
  return html(
    "section",
    { class: "card timeline" },
    html("h2", {}, "Timeline"),
    arrowKeys(html("div", {}, stories.map(row))),
    html(
      "p",
      { class: "ends" },
      [start, end].map((time) => html("span", {}, exactly(time))),
    ),
  );
}
