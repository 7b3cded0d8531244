// Swaps in the newest version of the page when the server says that there is one.

import { announce } from "./site.js";

const LONGEST_WAIT_MS = 30_000;
const RETRY_MS = 500;
const region = () => document.getElementById("live");

let requested = false;
let fetched = location.href;

function refresh() {
  fetched = location.href;
  htmx.ajax("GET", location.href, { target: "#live", select: "#live", selectOOB: document.getElementById("waiting") && "#waiting", swap: "outerHTML" });
}

// Never pull the page from under someone who is trying an answer, reading a table or may yet undo.
// htmx gives the focus back to an element that has an id.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target !== region() || !detail.shouldSwap) return;
  // Nor undo a step that they took, such as to another month, while this version was on its way.
  if (detail.requestConfig.elt === document.body && (region().querySelector(".htmx-request") || fetched !== location.href)) {
    detail.shouldSwap = false;
    setTimeout(refresh, RETRY_MS);
    return;
  }
  if (!requested && region().querySelector("details[open], [data-holds-page], :focus-visible:not(button[id], [data-keeps-focus])")) {
    detail.shouldSwap = false;
    document.getElementById("newer").hidden = false;
  }
  requested = false;
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target === region()) announce(region().dataset.updated);
});

document.addEventListener("click", (event) => {
  if (!event.target.closest("#newer")) return;
  requested = true;
  refresh();
});

function listen(waitMs = 1000) {
  const socket = new WebSocket(location.origin.replace("http", "ws") + region().dataset.socket);
  socket.onopen = () => (waitMs = 1000);
  socket.onmessage = (message) => {
    if (!region().dataset.socket) socket.close(); // the page has reached its last version
    else if (JSON.parse(message.data).edition !== region().dataset.edition) refresh();
  };
  socket.onclose = () => region().dataset.socket && setTimeout(listen, waitMs, Math.min(2 * waitMs, LONGEST_WAIT_MS));
}

listen();
