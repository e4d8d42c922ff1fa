// Times, in the reader's zone.

import { html } from "../../report/dom.js";

const exact = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });
const relative = new Intl.RelativeTimeFormat("en");

export const exactly = (time) => exact.format(new Date(time));

/** "3 hours ago" within a day, and otherwise the date and time. */
export function moment(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  let text = exactly(time);
  if (Math.abs(minutes + 0.5) < 1) text = "just now";
  else if (minutes > 0 && minutes < 60) text = relative.format(-minutes, "minute");
  else if (minutes > 0 && minutes < 24 * 60) text = relative.format(-Math.floor(minutes / 60), "hour");
  return html("time", { datetime: time, title: exactly(time) }, text);
}
