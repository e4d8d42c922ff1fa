// Starts a report, from the data that is in its page.

import { parseExactly } from "./dom.js";
import { Explorer } from "./explorer.js";

const { result, documents } = parseExactly(document.getElementById("data").textContent);
const explorer = new Explorer();
document.body.classList.toggle("framed", window !== window.parent);
document.body.append(explorer.element);
explorer.show(result, documents);
