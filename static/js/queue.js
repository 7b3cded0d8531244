// Working through a list of questions by keyboard. Keys act only while the focus is in the list.

const PLACE = "queue-place";
const list = () => document.getElementById("cases");
const rows = () => [...list().querySelectorAll(".cases > li:has(a)")];
const box = (row) => row?.querySelector("[type=checkbox]");
const ticked = () => rows().filter((row) => box(row)?.checked);
const currentRow = () => document.activeElement.closest(".cases > li");

function focusRow(place) {
  const row = rows()[Math.max(0, Math.min(place, rows().length - 1))];
  (row?.querySelector("[data-keeps-focus]") ?? list()).focus();
}

const move = (step) => focusRow(rows().indexOf(currentRow()) + step);

// A decision is about the ticked questions or, without any, the one in focus.
function hasSubject() {
  if (!ticked().length && box(currentRow())) box(currentRow()).checked = true;
  return ticked().length > 0;
}

function decide(key) {
  if (!hasSubject()) return;
  const button = list().querySelector(`[data-key=${key}]`);
  if (button) button.click();
  else document.querySelector("#rule, #language").focus();
}

const KEYS = {
  j: () => move(1),
  ArrowDown: () => move(1),
  k: () => move(-1),
  ArrowUp: () => move(-1),
  x: () => box(currentRow())?.click(),
  m: () => currentRow()?.querySelector(".duplicate :is(button, .button)")?.focus(),
  a: () => decide("a"),
  r: () => decide("r"),
};

function actionFor({ key, target }) {
  if (target.id === "language") return null;
  if (target.matches("#rule, #note")) {
    if (key === "Enter") return () => document.getElementById("reject").click();
    return key === "Escape" ? () => focusRow(rows().indexOf(ticked()[0])) : null;
  }
  if (key === "Enter") return target === box(currentRow()) ? () => currentRow().querySelector("a").click() : null;
  return KEYS[key];
}

document.addEventListener("keydown", (event) => {
  if (!list().contains(event.target) || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down may move, but must not decide on question after question.
  if (!event.repeat || /^(j|k|Arrow)/.test(event.key)) action();
});

document.addEventListener("click", ({ target }) => {
  const wanted = target.closest("[data-select]")?.dataset.select;
  if (!wanted) return;
  const isSelectedAlready = rows().every((row) => box(row).checked === row.matches(wanted));
  for (const row of rows()) box(row).checked = !isSelectedAlready && row.matches(wanted);
});

// The browser asks for a missing note itself, so the selection is not lost to a reload.
document.addEventListener("change", ({ target }) => {
  if (target.id === "rule") document.getElementById("note").required = target.value === "other";
});

document.addEventListener("submit", (event) => {
  if (!list().contains(event.target)) return;
  sessionStorage.setItem(PLACE, rows().indexOf(event.target.closest("li") ?? ticked()[0]));
});

// If someone else took the question in focus, the next key must not land on another one.
document.addEventListener("htmx:afterSettle", () => {
  if (document.activeElement === document.body) list().focus({ preventScroll: true });
});

const place = sessionStorage.getItem(PLACE);
sessionStorage.removeItem(PLACE);
if (place === null || document.querySelector("main > .notice.error")) list().focus({ preventScroll: true });
else focusRow(Number(place));
