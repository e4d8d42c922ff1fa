// Draws a tree with a cut to drag. Splits stand in their order, on a logarithmic scale, and not at
// their similarity: ties and inversions would leave some numbers of groups out of reach.

import { colour, counted, html, number, replace, svg } from "../../report/dom.js";

const TOP = 52;
const LEFT = 10;
const LINE = 12; // a label's height
const TICKS = [1, 2, 5, 10, 20, 50, 100, 200];
const PAUSE_MS = 150; // after which a cut that is still being dragged gets its labels

export class Dendrogram {
  tree = null;
  #k = 1;
  #width = 0;
  #height = 0;
  #isCut = false; // whether the groups on show are this tree's, at k
  #groupOf = new Map(); // for each branch, the group that holds most of it
  #timer = null;

  #drawing = svg("g", { "aria-hidden": "true" });
  #labels = html("div", { class: "names", "aria-hidden": "true" });
  #handle = html(
    "div",
    {
      class: "cut",
      role: "slider",
      tabindex: 0,
      "aria-label": "Number of groups",
      "aria-valuemin": 1,
      onkeydown: (event) => this.#press(event),
    },
    html("span"),
  );
  #plot = html(
    "div",
    {
      class: "plot",
      onpointerdown: (event) => this.#drag(event),
      onpointermove: (event) => this.#drag(event),
    },
    svg("svg", {}, this.#drawing),
    this.#handle,
  );
  #caption = html("p", { class: "quiet" });
  #body = html("div", { class: "body" }, this.#plot, this.#labels);
  element = html("div", { class: "dendrogram" }, this.#body, this.#caption);

  constructor(cutAt, select) {
    this.cutAt = cutAt;
    this.select = select;
    new ResizeObserver(() => this.#draw()).observe(this.#plot);
  }

  clear() {
    this.tree = null;
    this.#body.hidden = true;
    this.#caption.textContent = "";
  }

  /** `groups` are the explorer's, which `method` made. */
  show(tree, groups, method) {
    const count = groups.filter((group) => group.colour !== null).length;
    const homes = new Map(groups.flatMap((group) => group.documents.map((id) => [id, group])));
    this.#groupOf = new Map(
      tree.branches.map((one) => [
        one,
        commonest(one.data.documents.map(({ id }) => homes.get(id))),
      ]),
    );
    if (this.#timer !== null && tree === this.tree) return; // the cut has moved on since
    this.tree = tree;
    this.#k = Math.max(1, Math.min(count, tree.branches.length));
    this.#isCut = method === tree.method && this.#k === count && this.#agrees();
    if (!this.#isCut) this.#k = Math.min(tree.naturalK, tree.branches.length);
    this.#body.hidden = tree.branches.length < 2;
    this.#draw();
  }

  #agrees() {
    return this.tree.cut(this.#k).every((node) => this.#wholeGroup(node));
  }

  /** The group on show that is this node, if there is one. */
  #wholeGroup(node) {
    const [group, ...others] = node.leaves().map((branch) => this.#groupOf.get(branch));
    return group?.size === node.value && others.every((other) => other === group) ? group : null;
  }

  #drag(event) {
    // A finger anywhere but on the handle is scrolling the page.
    const grips = event.pointerType !== "touch" || this.#handle.contains(event.target);
    if (event.type === "pointerdown" && event.button === 0 && grips) {
      event.preventDefault();
      this.#plot.setPointerCapture(event.pointerId);
      this.#handle.focus({ preventScroll: true });
    }
    if (!this.#plot.hasPointerCapture(event.pointerId)) return;
    const share =
      (event.clientX - this.#plot.getBoundingClientRect().left - LEFT) / (this.#width - LEFT);
    this.#move(Math.floor((this.tree.branches.length + 1) ** share));
  }

  #press(event) {
    const steps = {
      ArrowRight: 1,
      ArrowUp: 1,
      ArrowLeft: -1,
      ArrowDown: -1,
      PageUp: 10,
      PageDown: -10,
    };
    const step = { ...steps, Home: -Infinity, End: Infinity }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    this.#move(this.#k + step);
  }

  #move(wanted) {
    const k = Math.max(1, Math.min(wanted, this.tree.branches.length));
    if (k === this.#k && this.#isCut) return;
    this.#k = k;
    this.#isCut = true;
    this.#draw();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = null;
      if (this.tree) this.cutAt(k);
    }, PAUSE_MS);
  }

  #x(k) {
    return LEFT + ((this.#width - LEFT) * Math.log(k)) / Math.log(this.tree.branches.length + 1);
  }

  #y(share) {
    return TOP + (this.#height - TOP) * share;
  }

  #draw() {
    if (!this.tree) return;
    this.#caption.textContent = this.#explanation();
    if (!this.#plot.offsetParent) return;
    ({ clientWidth: this.#width, clientHeight: this.#height } = this.#plot);
    const runs = this.#runs();
    replace(this.#drawing, this.#axis(), this.#lines(runs));
    replace(
      this.#labels,
      runs.map((run) => this.#label(run)),
    );
    const groups = counted(this.#k, "group");
    this.#handle.firstChild.textContent = `‹ ${this.#isCut ? groups : "Drag"} ›`;
    this.#handle.style.setProperty("--x", `${this.#x(this.#k + 0.5)}px`);
    this.#handle.classList.toggle("idle", !this.#isCut);
    Object.assign(this.#handle, {
      ariaValueMax: this.tree.branches.length,
      ariaValueNow: this.#k,
      ariaValueText: groups,
    });
  }

  #explanation() {
    const { method, branches } = this.tree;
    if (branches.length < 2) return "A tree needs at least two different documents.";
    const similarity = this.tree.similarityAt(this.#k)?.toPrecision(2);
    return this.#isCut
      ? `Tree by ${method}.${similarity ? ` The next split is at a similarity of ${similarity}.` : ""}`
      : `Tree by ${method}, coloured by the present groups. Drag the line to regroup by the tree.`;
  }

  /** Stretches of neighbouring branches that are in one group: { branches, colour, group }. */
  #runs() {
    if (this.#isCut) {
      return this.tree.cut(this.#k).map((node) => {
        const group = this.#wholeGroup(node);
        return { branches: node.leaves(), colour: group?.colour ?? node.data.colour, group };
      });
    }
    const runs = [];
    for (const branch of this.tree.branches) {
      const group = this.#groupOf.get(branch);
      if (runs.at(-1)?.group !== group) runs.push({ branches: [], colour: group.colour, group });
      runs.at(-1).branches.push(branch);
    }
    return runs;
  }

  #axis() {
    return TICKS.filter((k) => k <= this.tree.branches.length).map((k) => {
      const x = this.#x(k + 0.5);
      return svg(
        "g",
        { class: "tick" },
        svg("text", { x, y: TOP - 12 }, String(k)),
        svg("path", { d: `M${x} ${TOP - 7}V${this.#height}` }),
      );
    });
  }

  /** One path for each run, and one for the trunk that joins them. */
  #lines(runs) {
    const runOf = new Map(runs.flatMap((run) => run.branches.map((branch) => [branch, run])));
    const paths = new Map();
    const middles = new Map();
    const end = (node) => (node.children ? this.#x(node.data.until) : this.#width);
    this.tree.root.eachAfter((node) => {
      const [one, other] = node.children ?? [];
      const y = one
        ? (middles.get(one) + middles.get(other)) / 2
        : this.#y((node.x0 + node.x1) / 2);
      if (one && runOf.get(one) === runOf.get(other)) runOf.set(node, runOf.get(one));
      middles.set(node, y);
      const stem = `M${node.parent ? end(node.parent) : 0} ${y}H${end(node)}`;
      const fork = one ? `M${end(node)} ${middles.get(one)}V${middles.get(other)}` : "";
      paths.set(runOf.get(node), (paths.get(runOf.get(node)) ?? "") + stem + fork);
    });
    return [...paths].map(([run, d]) =>
      svg("path", { d, class: "branch", style: colour(run?.colour) }),
    );
  }

  #label({ branches, colour: index, group }) {
    const top = this.#y(branches[0].x0);
    const height = this.#y(branches.at(-1).x1) - top;
    const size = branches.reduce((sum, branch) => sum + branch.value, 0);
    const [first] = branches[0].data.documents;
    const name = group?.label ?? (size === 1 ? first.title || first.text : "…");
    return html(
      "div",
      {
        title: `${name}, ${counted(size, "document")}`,
        style: { top: `${top}px`, height: `${Math.max(1, height - 1)}px`, ...colour(index) },
        onclick: () => group && this.select(group),
      },
      height >= LINE && [html("bdi", {}, name), html("small", {}, number(size))],
    );
  }
}

function commonest(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}
