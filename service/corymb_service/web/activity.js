// Runs one piece of work at a time, and shows that it is running or why it failed.

import { button, html, replace } from "../report/dom.js";

export class Activity {
  element = html("div", { class: "activity" });
  #running = null;

  /**
   * Calls `work(signal)`, and abandons the work before it. `remedies` are shown with a failure.
   * A text that the work returns stays on show.
   */
  async run(doing, work, ...remedies) {
    this.stop();
    const { signal } = (this.#running = new AbortController());
    const retry = button("Try again", () => this.run(doing, work, ...remedies));
    const stop = button("Stop", () => {
      this.stop();
      this.#show("failed", "status", "Stopped.", retry);
    });
    this.#show("busy", "status", doing, stop);
    try {
      const said = await work(signal);
      if (!signal.aborted) this.#show("done", "status", said);
    } catch (error) {
      if (!signal.aborted) this.#show("failed", "alert", error.message, remedies, retry);
    }
  }

  stop() {
    this.#running?.abort();
    replace(this.element);
  }

  #show(state, role, text, ...actions) {
    const message = html("p", { role }, text);
    replace(this.element, text && html("div", { class: state }, message, actions));
  }
}
