// Slack's mrkdwn. `names` holds the workspace's users, groups and channels, by id.

import { el, link } from "./dom.js";

const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };
const STYLES = { "*": "b", _: "i", "~": "s" };
const QUOTE = /^(?:>|&gt;) ?/;
const ANGLED = /<([^<>\s][^<>\n]*)>/;
const BARE_URL = /(https?:\/\/[^\s<>]*[^\s<>.,!?)])/;
// Code and angled tokens are taken whole, so a mark inside one neither opens nor closes a style.
const INLINE = new RegExp(
  "`(?<code>[^`\\n]+)`|<(?<angled>[^<>\\s][^<>\\n]*)>|" +
    "(?<![\\p{L}\\p{N}]_*)(?<mark>[*_~])(?!\\k<mark>)(?<styled>(?=(?<piece>`[^`\\n]+`|<[^<>\\n]+>|[^\\n]))\\k<piece>" +
    "(?:(?=(?<next>`[^`\\n]+`|<[^<>\\n]+>|[^\\n]))\\k<next>)*?)\\k<mark>(?!_*[\\p{L}\\p{N}])",
  "gu",
);

export function decode(text) {
  return text.replace(/&(?:amp|lt|gt);/g, (entity) => ENTITIES[entity]);
}

export function mrkdwn(text, names, verbatim = false) {
  return alternate(
    text.split(/\n?```\n?([\s\S]+?)\n?```\n?/),
    (prose) => quoted(prose, names, verbatim),
    (fenced) => el("pre", {}, code(fenced, names)),
  );
}

// Splitting on a pattern with one group gives text, match, text, and so on.
function alternate(parts, between, matched) {
  return parts.map((part, index) => (index % 2 ? matched(part) : between(part)));
}

// Slack resolves mentions and links even inside code.
function code(text, names) {
  return alternate(text.split(ANGLED), decode, (token) => angled(token, names));
}

function quoted(text, names, verbatim) {
  const runs = [];
  for (const line of text.split("\n")) {
    const isQuote = QUOTE.test(line);
    if (runs.at(-1)?.isQuote !== isQuote) runs.push({ isQuote, lines: [] });
    runs.at(-1).lines.push(line.replace(QUOTE, ""));
  }
  return runs.map(({ isQuote, lines }) => {
    const content = inline(lines.join("\n"), names, verbatim);
    return isQuote ? el("blockquote", {}, content) : content;
  });
}

function inline(text, names, verbatim) {
  const plain = (part) =>
    verbatim ? decode(part) : alternate(part.split(BARE_URL), decode, (url) => angled(url, names));
  const nodes = [];
  let end = 0;
  for (const match of text.matchAll(INLINE)) {
    const found = match.groups;
    nodes.push(plain(text.slice(end, match.index)));
    if (found.code) nodes.push(el("code", {}, code(found.code, names)));
    else if (found.angled) nodes.push(angled(found.angled, names));
    else nodes.push(el(STYLES[found.mark], {}, inline(found.styled, names, verbatim)));
    end = match.index + match[0].length;
  }
  return [...nodes, plain(text.slice(end))];
}

function angled(token, names) {
  const [target, ...rest] = decode(token).split("|");
  const label = rest.join("|");
  const id = target.slice(1);
  const mention = (text) => el("span", { class: "mention", "data-testid": "mention" }, text);
  if (target.startsWith("!date^")) return date(target) ?? label;
  if (target.startsWith("@")) return mention(`@${names.users[id]?.name ?? (label || id)}`);
  if (target.startsWith("#")) return mention(`#${names.channels[id] ?? (label || id)}`);
  const group = id.replace("subteam^", "");
  if (target.startsWith("!")) return mention(label || `@${names.groups[group] ?? group}`);
  return link(target, {}, label || target);
}

function date(target) {
  const [, seconds, template = ""] = target.split("^");
  const moment = new Date(seconds * 1000);
  if (Number.isNaN(moment.getTime())) return null;
  const format = (options) => moment.toLocaleString(undefined, options);
  const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
  const days = Math.round((new Date(moment).setHours(0, 0, 0, 0) - new Date().setHours(0, 0, 0, 0)) / 86_400_000);
  const tokens = {
    date_num: moment.toLocaleDateString("sv"),
    time: format({ timeStyle: "short" }),
    time_secs: format({ timeStyle: "medium" }),
    ago: ago(moment, relative),
  };
  for (const [name, dateStyle] of Object.entries({ date: "long", date_short: "medium", date_long: "full" })) {
    tokens[name] = format({ dateStyle });
    tokens[`${name}_pretty`] = Math.abs(days) <= 1 ? relative.format(days, "day") : tokens[name];
  }
  const text = template.replace(/\{(\w+)\}/g, (whole, name) => tokens[name] ?? whole);
  return /[{}]/.test(text) ? null : text;
}

function ago(moment, relative) {
  const seconds = (moment - Date.now()) / 1000;
  const units = Object.entries({ day: 86_400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, length]) => Math.abs(seconds) >= length) ?? ["second", 1];
  return relative.format(Math.trunc(seconds / size), unit);
}
