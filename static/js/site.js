// What every page needs: word of a failed request, and announcements for screen readers.

const offline = document.getElementById("offline");

export function announce(text) {
  document.getElementById("announcer").textContent = text;
}

for (const failure of ["htmx:sendError", "htmx:responseError", "htmx:timeout"]) {
  document.addEventListener(failure, () => (offline.hidden = false));
}
document.addEventListener("htmx:beforeRequest", () => (offline.hidden = true));

document.querySelector(".field [aria-invalid='true']")?.focus();
