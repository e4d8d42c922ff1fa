// One group in full: its terms, its subgroups and its documents.

import {
  button,
  colour,
  counted,
  html,
  link,
  number,
  pagedList,
  percent,
  webAddress,
} from "./dom.js";
import { excerpt, highlighted, termPattern } from "./highlight.js";
import { moment } from "./times.js";

const EXCERPT_CHARACTERS = 240;

/** `documents` maps ids to previews, and may lack some. `select` takes another group. */
export function groupDetails(group, documents, select) {
  const ids = new Set([group.representative, ...group.documents]);
  const members = [...ids].map((id) => documents.get(id)).filter(Boolean);
  const pattern = termPattern(group.terms);
  const chip = (other, ...more) =>
    button([html("bdi", {}, other.label), more], () => select(other), { class: "chip" });
  const draw = (member) => documentItem(member, pattern, member.id === group.representative);
  return [
    html(
      "header",
      { style: colour(group.colour) },
      group.parent && html("p", { class: "parent" }, "Part of ", chip(group.parent)),
      html("h2", { dir: "auto", tabindex: -1 }, group.label),
      html("p", { class: "quiet" }, `${counted(group.size, "document")} · ${percent(group.share)}`),
      group.terms.length > 0 &&
        html("p", { class: "terms", dir: "auto" }, group.terms.join("\u00a0· ")),
      group.remark && html("p", { class: "quiet" }, group.remark),
      group.children.length > 0 &&
        html(
          "div",
          { class: "row subgroups", role: "group", "aria-label": "Subgroups" },
          group.children.map((child) => chip(child, html("small", {}, number(child.size)))),
        ),
    ),
    pagedList(members, 50, draw, { class: "documents", style: colour(group.colour) }),
    members.length < group.size &&
      html(
        "p",
        { class: "quiet sample" },
        `This is a sample. corymb.write(result, "report.html") saves all ${number(group.size)}.`,
      ),
  ];
}

/** A document's source, or else its link's host. */
export function originOf({ source, url }) {
  return source || webAddress(url)?.hostname.replace(/^www\./, "");
}

function documentItem(preview, pattern, typical) {
  const { id, title = "", text = "", url, date } = preview;
  const body = title && text.startsWith(title) ? text.slice(title.length).trim() : text;
  const short = excerpt(body, pattern, EXCERPT_CHARACTERS);
  const paragraph = html("p", { dir: "auto", tabindex: -1 }, highlighted(short, pattern));
  const showAll = () => {
    paragraph.replaceChildren(...[highlighted(body, pattern)].flat());
    paragraph.focus();
  };
  if (short !== body) paragraph.append(" ", button("more", showAll, { class: "inline" }));
  const origin = originOf(preview);
  const facts = [
    typical && html("b", {}, "Most typical"),
    origin && html("bdi", {}, title ? origin : link(url, origin)),
    date && moment(date),
    !title && !body && html("span", {}, `Document ${id} has no text`),
  ].filter(Boolean);
  return html(
    "li",
    { class: title ? "titled" : null },
    title && html("h3", { dir: "auto" }, link(url, highlighted(title, pattern))),
    body && paragraph,
    facts.length > 0 && html("p", { class: "facts" }, facts),
  );
}
