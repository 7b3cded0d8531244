// A browser may keep a page in memory for its Back button, although the server forbids storing it.
// So what may be seen only once is taken out on leaving, and coming back asks the server again.

addEventListener("pagehide", () => document.querySelector("[data-seen-once]")?.remove());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
