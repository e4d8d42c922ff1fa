// Calls the public API, and asks for a key when the service wants one.

import { button, html, parseExactly } from "../report/dom.js";
import { dialog, field, form } from "./controls.js";

const KEY = "corymb-key"; // in sessionStorage, so it ends with the tab
let asking = null;

export const hasKey = () => sessionStorage.getItem(KEY) !== null;

/** A route's full address. Options that are undefined or null are left out. */
export function address(path, options = {}) {
  const url = new URL(`../v1/${path}`, import.meta.url);
  for (const [name, value] of Object.entries(options)) {
    for (const one of [value ?? []].flat()) url.searchParams.append(name, one);
  }
  return url.href;
}

export const collectionPath = (name, rest) => `collections/${encodeURIComponent(name)}/${rest}`;

/** The answer's JSON. A `body` is a Blob or data, and makes the request a POST. */
export async function call(path, request) {
  const text = await (await send(path, request)).text();
  return text ? parseExactly(text) : null;
}

export async function send(path, { options, body, signal, method = body ? "POST" : "GET" } = {}) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  for (;;) {
    const key = sessionStorage.getItem(KEY);
    const headers = key ? { Authorization: `Bearer ${key}` } : {};
    const response = await fetch(address(path, options), {
      method,
      body: sent,
      headers,
      signal,
    }).catch((error) => {
      if (signal?.aborted) throw error;
      throw new Error("The service did not answer. Check that “corymb serve” is still running.");
    });
    if (response.ok) return response;
    const { detail } = await response.json().catch(() => ({}));
    const refused = response.status === 401 || (response.status === 403 && key);
    if (refused && (await (asking ??= askForKey(key && detail)))) continue;
    if (response.status === 401) throw new Error("This service needs a key. Ask its operator.");
    throw new Error(detail ?? `The service answered with status ${response.status}.`);
  }
}

/** A file's documents, with the query and the fields that it names. */
export function readFile(file, signal) {
  return call("read", { options: { name: file.name }, body: file, signal });
}

/** Whether a key was given. Requests that are refused together share one question. */
function askForKey(refusal) {
  const input = html("input", { type: "password", required: "", pattern: "[ -~]+" });
  const save = () => {
    sessionStorage.setItem(KEY, input.value.trim());
    asked.close("given");
  };
  const asked = dialog(
    "This service needs a key",
    refusal && html("p", { class: "wrong", role: "alert" }, refusal),
    html("p", { class: "quiet" }, "Its operator has one. It is kept until you close this tab."),
    form(
      save,
      field("Key", input),
      html("button", { class: "primary" }, "Continue"),
      button("Cancel", () => asked.close()),
    ),
  );
  return new Promise((resolve) =>
    asked.addEventListener("close", () => {
      asking = null;
      resolve(asked.returnValue === "given");
    }),
  );
}
