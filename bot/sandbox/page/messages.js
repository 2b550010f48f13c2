// The channel and the open thread.

import { drawBlocks } from "./blocks.js";
import { drawList, el } from "./dom.js";
import { mrkdwn } from "./mrkdwn.js";
import { scrollerOf } from "./scrolling.js";

export function drawChannel(container, state, act) {
  const items = state.messages
    .filter((message) => !message.thread_ts)
    .map((message) => {
      const replies = state.messages.filter((reply) => reply.thread_ts === message.ts && !reply.ephemeral);
      return { message, thread: { count: replies.length, last: replies.at(-1)?.ts } };
    });
  const empty = { note: "No incidents yet. Press “Raise an incident”, or type /aria help." };
  drawItems(container, items.length ? items : [empty], state, act);
}

export function drawThread(container, state, ts, act) {
  const parent = state.messages.find((message) => message.ts === ts);
  const replies = state.messages.filter((message) => message.thread_ts === ts);
  const count = replies.filter((reply) => !reply.ephemeral).length;
  const items = [
    parent ? { message: parent } : { note: "This message is not here." },
    ...(count ? [{ rule: countReplies(count) }] : []),
    ...replies.map((message) => ({ message })),
  ];
  drawItems(container, items, state, act);
}

function drawItems(container, items, names, act) {
  const draw = (item) => {
    if (item.note) return el("p", { class: "empty" }, item.note);
    if (item.rule) return el("p", { class: "rule" }, item.rule);
    return drawMessage(item, names, act);
  };
  scrollerOf(container).around(() => drawList(container, items, draw));
}

function drawMessage({ message, thread }, names, act) {
  const author = names.users[message.user];
  const press = (button) => act("click", { ts: message.ts, version: message.version, ...button });
  const triage = { class: "shortcut", type: "button", click: () => act("triage", { ts: message.ts }) };
  const kind = message.ephemeral ? "ephemeral" : "message";
  return el(
    "article",
    { class: kind, "data-testid": kind, "data-ts": message.ts },
    message.ephemeral && el("small", { class: "visibility" }, "Only visible to you"),
    el("div", { class: author.is_bot ? "avatar bot" : "avatar", "aria-hidden": "true" }, author.name[0]),
    el(
      "div",
      { class: "content" },
      el(
        "div",
        { class: "byline" },
        el("b", {}, author.name),
        author.is_bot && el("span", { class: "badge" }, "APP"),
        el("time", {}, clock(message.ts)),
        !author.is_bot && el("button", triage, "Triage this"),
      ),
      message.blocks.length
        ? drawBlocks(message.blocks, names, press)
        : el("div", { class: "text" }, mrkdwn(message.text, names)),
      message.images.map(({ id, alt }) => el("img", { class: "upload", src: `images/${id}`, alt })),
      thread && !message.ephemeral && threadLink(message.ts, thread),
    ),
  );
}

function threadLink(ts, { count, last }) {
  return el(
    "a",
    { class: count ? "replies" : "replies none", href: `#thread=${ts}`, "data-testid": "open-thread" },
    count ? [el("b", {}, countReplies(count)), el("small", {}, `Last reply at ${clock(last)}`)] : "Reply in thread",
  );
}

function countReplies(count) {
  return count === 1 ? "1 reply" : `${count} replies`;
}

function clock(ts) {
  return new Date(ts * 1000).toLocaleTimeString(undefined, { timeStyle: "short" });
}
