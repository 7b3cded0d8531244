// Swaps in the newest version of the page when the server says that there is one.

import { announce } from "./site.js";

const LONGEST_WAIT_MS = 30_000;
const region = () => document.getElementById("live");

let requested = false;

function refresh() {
  htmx.ajax("GET", location.pathname, { target: "#live", select: "#live", swap: "outerHTML" });
}

// Never pull the page from under someone who is trying an answer or reading a table.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target !== region() || !detail.shouldSwap) return;
  if (!requested && region().querySelector("details[open], :focus-visible")) {
    detail.shouldSwap = false;
    document.getElementById("newer").hidden = false;
  } else {
    announce(region().dataset.updated);
  }
  requested = false;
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
    if (JSON.parse(message.data).edition !== region().dataset.edition) refresh();
  };
  socket.onclose = () => setTimeout(listen, waitMs, Math.min(2 * waitMs, LONGEST_WAIT_MS));
}

listen();
