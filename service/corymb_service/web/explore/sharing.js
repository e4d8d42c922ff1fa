// Takes what is on show out of the page: as a file, or as the code that gives it.

import { button, html } from "../../report/dom.js";
import { Activity } from "../activity.js";
import { address, hasKey, send } from "../api.js";
import { asJson, codeBlock, dialog, save } from "../controls.js";

const DOCUMENTS_FILE = "documents.json";
const LONGEST_INLINE = 50_000; // characters of documents that a command may hold

const FILES = {
  html: [
    "Report",
    "This view as one HTML file, to send to someone. It holds the start of each text.",
  ],
  xlsx: ["Excel", "Your rows, with each one’s cluster and label."],
  csv: ["CSV", "The same rows, as text."],
  json: ["JSON", "The result as the API gives it: labels, terms and ids."],
};

export function showDownloads({ source, options, result }) {
  const activity = new Activity();
  const download = (format) =>
    activity.run("Writing the file…", async (signal) => {
      const body = { ...options, format, documents: source.documents };
      const file =
        format === "json"
          ? asJson(result)
          : await (await send("cluster/file", { body, signal })).blob();
      save(`groups.${format}`, file);
      shown.close();
    });
  const shown = dialog(
    "Download",
    html(
      "div",
      { class: "downloads" },
      Object.entries(FILES).map(([format, [name, about]]) => [
        button(name, () => download(format)),
        html("p", { class: "quiet" }, about),
      ]),
    ),
    activity.element,
  );
}

export function showCode({ source, options }) {
  const lines = source.documents.map((one) => JSON.stringify(one)).join(",\n");
  const inline = lines.length <= LONGEST_INLINE;
  dialog(
    "The same request, as code",
    codeBlock("curl", curl(options, inline && `[${lines}]`)),
    codeBlock("Python", python(source, options)),
    (!inline || source.kind === "pasted") &&
      html(
        "p",
        {},
        button(`Save ${DOCUMENTS_FILE}`, () => save(DOCUMENTS_FILE, asJson(source.documents))),
      ),
  );
}

function curl(options, documents) {
  return [
    `curl '${address("cluster", options).replaceAll("'", "%27")}'`,
    hasKey() && '-H "Authorization: Bearer $KEY"',
    // The quotes keep the shell from expanding anything, and no line of JSON can be the end mark.
    documents
      ? `--data-binary @- <<'END'\n${documents}\nEND\n`
      : `--data-binary @${DOCUMENTS_FILE}\n`,
  ]
    .filter(Boolean)
    .join(" \\\n  ");
}

function python({ kind, name }, options) {
  const file = JSON.stringify(kind === "file" ? name : DOCUMENTS_FILE);
  const documents = kind === "example" ? "corymb.example()" : `corymb.read(${file})`;
  const given = Object.entries(options).map(
    ([option, value]) => `${option}=${JSON.stringify(value)}`,
  );
  return `import corymb\n\nresult = corymb.cluster(${[documents, ...given].join(", ")})\nprint(result)\n`;
}
