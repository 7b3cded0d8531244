// Answering by keyboard. Shortcuts work only while the focus is in the page's main part.

import { announce } from "./site.js";

const main = document.getElementById("main");

main.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input") && event.key !== "Escape";
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const button = [...main.querySelectorAll("[aria-keyshortcuts]")].find((each) =>
    each.getAttribute("aria-keyshortcuts").toLowerCase().split(" ").includes(event.key.toLowerCase()),
  );
  if (button) {
    event.preventDefault();
    button.click();
  }
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id !== "answering") return;
  const said = [...main.querySelectorAll("[data-announce]")].reverse();
  announce(said.map((each) => each.textContent).join(". "));
});
