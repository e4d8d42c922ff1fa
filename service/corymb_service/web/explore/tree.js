// The top of a tree from /v1/tree. Undoing its last k - 1 merges leaves k groups.

import { hierarchy, partition } from "../../report/vendor/d3-hierarchy.js";
import { call } from "../api.js";
import { TREE_METHODS } from "./options.js";

const MOST_BRANCHES = 300;

export class Tree {
  static async fetch(source, options, previews, signal) {
    const asked = treeOptions(options);
    const saved = await call("tree", { body: { ...asked, documents: source.documents }, signal });
    return Object.assign(new Tree(saved, previews), { source, asked });
  }

  /**
   * `root` is a d3 hierarchy whose nodes span x0 to x1, of 1, by their documents. A node's data has
   * `from`, the least k at which it stands alone, and `until`, the k that splits it. A branch, which
   * is a leaf here, has `documents`.
   */
  constructor({ method, merges, leaves, natural_k }, previews) {
    const count = merges.length + 1;
    const branches = Math.min(count, MOST_BRANCHES);
    const nodes = Array.from({ length: count }, () => ({ size: 0 }));
    for (const leaf of leaves) if (leaf !== null) nodes[leaf].size += 1;
    merges.forEach(([one, other, height], at) => {
      const halves = [nodes[one], nodes[other]].sort((a, b) => b.size - a.size);
      const size = halves[0].size + halves[1].size;
      nodes.push({ size, halves, similarity: 1 - height, until: count - at });
    });

    // From the top down. The larger half keeps its colour, so that a split changes little.
    Object.assign(nodes.at(-1), { from: 1, colour: 0 });
    for (const node of nodes.toReversed()) {
      const splits = node.until <= branches;
      node.branch ??= splits ? null : Object.assign(node, { documents: [] });
      node.halves?.forEach((half, smaller) => {
        const colour = smaller ? node.until - 1 : node.colour;
        Object.assign(half, splits ? { from: node.until, colour } : { branch: node.branch });
      });
    }
    leaves.forEach((leaf, at) => nodes[leaf]?.branch.documents.push(previews[at]));

    this.root = hierarchy(nodes.at(-1), (node) => (node.branch ? null : node.halves));
    partition()(this.root.sum((node) => (node.branch ? node.size : 0)));
    this.method = method;
    this.naturalK = natural_k;
    this.branches = this.root.leaves();
  }

  suits(source, options) {
    const [asked, built] = [treeOptions(options), this.asked].map((one) =>
      JSON.stringify({
        ...one,
        method: one.method === this.method ? this.asked.method : one.method,
      }),
    );
    return source === this.source && asked === built;
  }

  /** The nodes that are the groups of a cut, in drawing order. */
  cut(k) {
    const standing = ({ data, children }) => data.from <= k && (!children || data.until > k);
    return this.root
      .descendants()
      .filter(standing)
      .sort((a, b) => a.x0 - b.x0);
  }

  /** The similarity of the last merge that a cut keeps. */
  similarityAt(k) {
    return this.root.find((node) => node.data.until === k + 1)?.data.similarity;
  }

  /** For the clusters of a cut: a function that gives each the colour of its branches. */
  colours(clusters) {
    if (clusters.length > this.branches.length) return undefined;
    const colours = new Map();
    for (const node of this.cut(clusters.length)) {
      const documents = node.leaves().flatMap((branch) => branch.data.documents);
      for (const { id } of documents) colours.set(id, node.data.colour);
    }
    return (cluster) => colours.get(cluster.representative);
  }
}

function treeOptions({ query, vectors, language, fields, method }) {
  return {
    query,
    vectors,
    language,
    fields,
    method: TREE_METHODS.includes(method) ? method : "auto",
  };
}
