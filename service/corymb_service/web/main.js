// Shows the view that the address names. A view keeps its state while another shows.

import { ExpandView } from "./expand/view.js";
import { ExploreView } from "./explore/view.js";
import { NewsView } from "./news/view.js";

const explore = new ExploreView();
const views = new Map([
  ["explore", explore],
  ["news", new NewsView()],
  ["expand", new ExpandView(() => explore.source)],
]);

function navigate() {
  const [asked, query] = location.hash.slice(1).split("?");
  const name = views.has(asked) ? asked : "explore";
  for (const [own, view] of views) {
    const link = document.querySelector(`.masthead [href="#${own}"]`);
    link.ariaCurrent = own === name ? "page" : null;
    view.element.hidden = own !== name;
    if (own === name) document.title = `${link.textContent} · corymb`;
  }
  views.get(name).enter?.(new URLSearchParams(query));
}

document.querySelector("main").append(...[...views.values()].map((view) => view.element));
addEventListener("hashchange", navigate);
navigate();

// A file dropped anywhere goes to the view, and does not replace the page.
const hasFiles = (event) => event.dataTransfer.types.includes("Files");
addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  const view = [...views.values()].find((one) => !one.element.hidden);
  if (!view.open) location.hash = "explore";
  (view.open ? view : explore).open(event.dataTransfer.files[0]);
});
