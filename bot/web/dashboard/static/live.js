// Fetches the page again while it can still change, and swaps in the part that did.

const PAUSE_MS = 3000;
const PATIENCE_MS = 15000;
const livePart = () => document.querySelector("[data-live]");
let drawn = livePart()?.outerHTML;

// Few links have an id, so the focused one is found again by its place among its like under the nearest id.
function placeOf(element) {
  const { id } = element.closest("[id]");
  const alike = () =>
    [...document.querySelectorAll(`#${CSS.escape(id)}, #${CSS.escape(id)} *`)].filter(
      (each) => each.tagName === element.tagName && each.href === element.href,
    );
  const index = alike().indexOf(element);
  return () => alike()[index];
}

function swap(old, fresh) {
  drawn = fresh.outerHTML;
  const opened = [...old.querySelectorAll("details[open]")].map((details) => details.id);
  const focused = old.contains(document.activeElement) ? placeOf(document.activeElement) : null;
  old.replaceWith(fresh);
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  focused?.()?.focus({ preventScroll: true });
}

async function refresh() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (response.status === 401) return location.reload();
  if (!response.ok) throw new Error(response.statusText);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("live");
  // Someone may be copying a log line.
  if (fresh.outerHTML !== drawn && getSelection().isCollapsed) swap(livePart(), fresh);
}

async function follow() {
  while (livePart()) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    if (document.hidden) continue;
    document.getElementById("stale").hidden = await refresh().then(() => true, () => false);
  }
}

follow();
