// Swaps in the newest version of the page when the server says that there is one.

import { announce } from "./site.js";

const LONGEST_WAIT_MS = 30_000;
const region = () => document.getElementById("live");

async function refresh() {
  await htmx.ajax("GET", location.pathname, { target: "#live", select: "#live", swap: "outerHTML" });
  announce(region().dataset.updated);
}

function offer(edition) {
  if (edition === region().dataset.edition) return;
  // Never pull the page from under someone who is trying an answer or reading a table.
  if (region().querySelector("details[open], :focus-visible")) {
    document.getElementById("newer").hidden = false;
  } else {
    refresh();
  }
}

function listen(waitMs = 1000) {
  const socket = new WebSocket(location.origin.replace("http", "ws") + region().dataset.socket);
  socket.onopen = () => (waitMs = 1000);
  socket.onmessage = (message) => offer(JSON.parse(message.data).edition);
  socket.onclose = () => setTimeout(listen, waitMs, Math.min(2 * waitMs, LONGEST_WAIT_MS));
}

document.addEventListener("click", (event) => event.target.closest("#newer") && refresh());
listen();
