// Polls the sandbox, draws what changed, and sends what the person does.

import { drawList, el } from "./dom.js";
import { drawChannel, drawThread } from "./messages.js";
import { drawModal } from "./modal.js";
import { scrollerOf } from "./scrolling.js";
import { drawTicket, drawTicketList } from "./tickets.js";

const POLL_MS = 300;
const TOAST_MS = 5000;
const byId = (id) => document.getElementById(id);
const route = (name) => new URLSearchParams(location.hash.slice(1)).get(name);
// Kept for each tab, so that two tabs can be two people.
const chosenUser = () => sessionStorage.getItem("user");

let state = null;
let requestsSent = 0;
let newestDrawn = 0;
let toastTimer;

function draw() {
  if (!state) return;
  const [thread, ticket] = [route("thread"), route("ticket")];
  showStatus(state.connected ? "The bot is connected" : "Waiting for the bot", state.connected);
  drawList(byId("user"), state.people, (id) => el("option", { value: id, selected: id === chosenUser() }, state.users[id].name));
  byId("thread-panel").hidden = !thread;
  byId("ticket-panel").hidden = !ticket || Boolean(thread);
  drawChannel(byId("channel"), state, act);
  if (thread) drawThread(byId("thread"), state, thread, act);
  setText(byId("thinking"), state.statuses[thread] ? `ARIA ${state.statuses[thread]}` : "");
  if (ticket) drawTicket(byId("ticket"), state.tickets, ticket);
  drawTicketList(byId("tickets"), state.tickets, ticket);
  drawModal(byId("modal"), state, act);
}

// A screen reader would say the same text again each time that it was set.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function showStatus(text, isLive) {
  setText(byId("status"), text);
  byId("status").classList.toggle("live", isLive);
}

function toast(text) {
  Object.assign(byId("toast"), { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), TOAST_MS);
}

async function refresh() {
  const request = ++requestsSent;
  const user = chosenUser();
  try {
    const response = await fetch(user ? `state?user=${user}` : "state");
    const fresh = await response.json();
    if (!response.ok || request < newestDrawn) return;
    [state, newestDrawn] = [fresh, request];
  } catch {
    return showStatus("The demo has stopped", false);
  }
  draw();
}

// Resolves to the server's answer, or to null once the failure has been shown.
async function act(path, body = {}, showFailure = toast) {
  try {
    const response = await fetch(path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ user: byId("user").value, ...body }),
    });
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.error);
    await refresh();
    return answer;
  } catch (error) {
    showFailure(`That did not work: ${error.message}.`);
    return null;
  }
}

function wireComposer(form, list, threadTs) {
  const box = form.querySelector("textarea");
  const draftKey = () => `draft ${threadTs()}`;
  const showDraft = () => (box.value = sessionStorage.getItem(draftKey()) ?? "");
  showDraft();
  addEventListener("hashchange", showDraft);
  box.addEventListener("input", () => sessionStorage.setItem(draftKey(), box.value));
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const [text, key] = [box.value, draftKey()];
    if (!text.trim()) return;
    sessionStorage.removeItem(key);
    showDraft();
    if (await act("send", { text, thread_ts: threadTs() })) return scrollerOf(list).toEnd();
    sessionStorage.setItem(key, sessionStorage.getItem(key) || text);
    showDraft();
  });
}

async function raiseIncident() {
  const answer = await act("raise");
  if (answer?.number) scrollerOf(byId("channel")).toEnd();
  if (answer) toast(answer.number ? `${answer.number} is open.` : "Every sample incident has been raised.");
}

async function poll() {
  try {
    await refresh();
  } finally {
    setTimeout(poll, POLL_MS);
  }
}

wireComposer(byId("composer"), byId("channel"), () => null);
wireComposer(byId("thread-composer"), byId("thread"), () => route("thread"));
byId("raise").addEventListener("click", raiseIncident);
byId("user").addEventListener("change", ({ target }) => {
  sessionStorage.setItem("user", target.value);
  refresh();
});
addEventListener("hashchange", () => {
  draw();
  scrollerOf(byId("thread")).toEnd();
});
poll();
