// Times, in the reader's zone.

import { html } from "./dom.js";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

const dayOnly = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeZone: "UTC" });
const dayAndTime = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });
const relative = new Intl.RelativeTimeFormat("en");

/** A date that came with no time is midnight in UTC, and stays that day in every zone. */
export function exactly(time) {
  const date = new Date(time);
  return (date % DAY ? dayAndTime : dayOnly).format(date);
}

/** "3 hours ago" within a day, and otherwise the date and time. */
export function moment(time) {
  const date = new Date(time);
  const minutes = Math.trunc((Date.now() - date) / MINUTE);
  const isRecent = date % DAY && minutes >= 0 && minutes < 24 * 60;
  return html(
    "time",
    { datetime: time, title: exactly(time) },
    isRecent ? ago(minutes) : exactly(time),
  );
}

function ago(minutes) {
  if (minutes >= 60) return relative.format(-Math.floor(minutes / 60), "hour");
  return minutes ? relative.format(-minutes, "minute") : "just now";
}
