// Marks a group's terms in a text. Terms are words, not stems, so their endings are left loose.

import { html } from "./dom.js";

const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}]/u;
const LETTER = String.raw`(?:(?!${UNSPACED.source})[\p{L}\p{M}\p{N}])`;

/** A pattern that finds any of the terms, or null if there are none. */
export function termPattern(terms) {
  const longestFirst = terms.filter((term) => term.trim()).sort((a, b) => b.length - a.length);
  return longestFirst.length ? new RegExp(`(${longestFirst.map(phrase).join("|")})`, "iu") : null;
}

export function highlighted(text, pattern) {
  if (!pattern) return text;
  return text.split(pattern).map((part, at) => (at % 2 ? html("mark", {}, part) : part));
}

/** About `length` characters, from shortly before the first term if that comes late. */
export function excerpt(text, pattern, length) {
  if (text.length <= length) return text;
  const found = pattern ? text.search(pattern) : 0;
  const start = found > 0.8 * length ? wordEdge(text, found - length / 4) : 0;
  const end = wordEdge(text, start + length);
  return (start ? "…" : "") + text.slice(start, end).trim() + (end < text.length ? "…" : "");
}

function wordEdge(text, near) {
  const space = text.indexOf(" ", near);
  if (space >= 0 && space < near + 20) return space;
  return text.codePointAt(near - 1) > 0xffff ? near + 1 : near;
}

function phrase(term) {
  if (UNSPACED.test(term)) return literal(term);
  const words = term.trim().split(/[\s-]+/);
  return `(?<!${LETTER})${words.map(inflected).join(String.raw`[\s\-]+`)}(?!${LETTER}|[+#])`;
}

function inflected(word) {
  if (/...(y|ies)$/u.test(word)) return `${literal(word.replace(/(y|ies)$/, ""))}(?:ys?|ie[sd]?)`;
  const stem = word.replace(/(?<=.{4})(ing|ed|es|e)$|(?<=..[^s])s$/u, "");
  // The longer a stem, the less likely that another word begins with it.
  const endings = { 1: "", 2: "", 3: "s?", 4: "(?:e|e?s|ed|ing)?" };
  return literal(stem) + (endings[stem.length] ?? `${LETTER}{0,3}`);
}

function literal(text) {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/['’]/g, "['’]");
}
