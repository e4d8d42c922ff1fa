// Marks a group's terms in a text. Terms are words, not stems, so their endings are left loose.

import { html } from "./dom.js";

const LETTER = String.raw`[\p{L}\p{M}\p{N}]`;
const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}]/u;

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
  const stem = word.replace(/(?<=.{4})(ies|ing|ed|es|e|y)$|(?<=.{2}[^s])s$/u, "");
  if (stem.length < 3) return literal(word);
  if (stem.length < 4) return `${literal(stem)}s?`;
  return literal(stem) + (stem.length < 5 ? "(?:e?s|e|ed|ing|y|ies)?" : `${LETTER}{0,3}`);
}

function literal(text) {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/['’]/g, "['’]");
}
