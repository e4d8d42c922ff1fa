// Topic facets beside a result list. It needs nothing but corymb's public API.

// On your own site: the service's address, with your site's origin in its `cors_origins`,
const CORYMB = new URL("../../", location.href);
// and one of its `read_only_keys`, if it has keys. Here, the key that the workbench was given.
const KEY = sessionStorage.getItem("corymb-key");

/** Your search engine goes here. Ask it for about 100 hits, each with an id, a title and a text. */
async function search() {
  const { query, documents } = await (await fetch(new URL("v1/example", CORYMB))).json();
  return { query, hits: documents };
}

async function topicsOf(query, hits) {
  const response = await fetch(new URL("v1/cluster", CORYMB), {
    method: "POST",
    headers: KEY ? { Authorization: `Bearer ${KEY}` } : {},
    body: JSON.stringify({ query, documents: hits }),
    signal: AbortSignal.timeout(5000),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  const other = { label: "Other", documents: answer.unclustered };
  return [...answer.clusters, other].filter((topic) => topic.documents.length);
}

// Labels come from the documents, so both are only ever added as text, never as HTML.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function showHits(hits) {
  const item = ({ title, text, url }) => {
    const name = /^https?:\/\//i.test(url) ? element("a", { href: url }, title) : title;
    return element("li", { dir: "auto" }, element("h2", {}, name), element("p", {}, text));
  };
  document.getElementById("results").replaceChildren(...hits.map(item));
}

function showFacets(topics, hits) {
  const all = { label: "All results", documents: hits.map((hit) => hit.id) };
  for (const topic of [all, ...topics]) {
    const ids = new Set(topic.documents);
    const onchange = () => showHits(hits.filter((hit) => ids.has(hit.id)));
    const radio = element("input", {
      type: "radio",
      name: "topic",
      checked: topic === all,
      onchange,
    });
    const parts = [radio, element("bdi", {}, topic.label), element("small", {}, ids.size)];
    document.getElementById("facets").append(element("label", {}, ...parts));
  }
}

const status = document.getElementById("status");
const { query, hits } = await search();
status.textContent = `${hits.length} results for “${query}”`;
showHits(hits); // at once: the results never wait for their topics, or fail with them
try {
  showFacets(await topicsOf(query, hits), hits);
} catch (error) {
  status.append(`. No topics: ${error.message}`);
}
