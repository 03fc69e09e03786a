import json
import os
import sqlite3
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from urllib.parse import parse_qs, urlsplit

GOODS, PLACES = ("bolt", "plate", "kit"), ("north", "south")
WORDS = {
    "receive": ("op", "qty", "good", "place", "cents"),
    "build": ("op", "qty", "place"),
    "ship": ("op", "qty", "good", "place"),
}
AGE_BITS = 20
SCHEMA = """
CREATE TABLE IF NOT EXISTS entry (id INTEGER PRIMARY KEY, day INTEGER, steps TEXT, version INTEGER, void INTEGER);
CREATE TABLE IF NOT EXISTS answer (key TEXT PRIMARY KEY, request TEXT, status INTEGER, body TEXT);
"""
PAGE = r"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Stock ledger</title>
<style>
  * { box-sizing: border-box; }
  [hidden] { display: none !important; }
  body { max-width: 1240px; margin: auto; padding: 16px; background: #f6f3ec; color: #26221a; font: 15px/20px system-ui, sans-serif; font-variant-numeric: tabular-nums; }
  main { display: grid; grid-template-columns: repeat(auto-fit, minmax(300px, 1fr)); gap: 16px; }
  section { display: flex; flex-direction: column; min-width: 0; height: 716px; padding: 16px; border-radius: 14px; background: #fff; }
  h1 { margin: 0 0 14px; font-size: 24px; line-height: 30px; }
  h2 { margin: 0 0 12px; font-size: 18px; }
  h3 { position: sticky; top: 0; z-index: 1; margin: 0; padding: 4px 8px; background: #efe7d6; font-size: 15px; }
  table { width: 100%; margin-bottom: 24px; border-collapse: collapse; table-layout: fixed; overflow-wrap: anywhere; }
  th, td { padding: 5px 0; border-bottom: 1px solid #e6e1d5; text-align: right; }
  th:first-child { text-align: left; }
  label { display: grid; gap: 4px; margin-bottom: 12px; }
  input, textarea, button { padding: 5px 12px; border: 1px solid #857d6b; border-radius: 8px; background: none; color: inherit; font: inherit; }
  input, textarea { width: 100%; resize: none; }
  [data-testid=post] { border: 0; background: #8a3d12; color: #fff; font-weight: 600; }
  [aria-disabled=true] { opacity: .4; }
  .scrolls { position: relative; flex: 1; min-height: 0; overflow-y: auto; overflow-anchor: none; }
  [data-testid=list] { scroll-padding: 32px 0 4px; }
  article { padding: 8px; border-top: 1px solid #e6e1d5; }
  .bar { display: flex; align-items: center; gap: 8px; }
  .bar > span { flex: 1; min-width: 0; overflow-wrap: anywhere; }
  pre { margin: 6px 0; font: 13px/20px ui-monospace, monospace; white-space: pre-wrap; }
  [data-void=true] pre { color: #6b6556; text-decoration: line-through; }
  [data-state=cancelling] { font-style: italic; }
  [data-state=refused], [role=alert] { color: #a51d1d; }
</style>
<h1>Stock ledger</h1>
<main>
  <section>
    <h2>New entry</h2>
    <label>Day <input data-testid="day" value="1" inputmode="numeric"></label>
    <label>Steps, one to a line <textarea data-testid="steps" rows="6" wrap="off" placeholder="receive 10 bolt north 1250"></textarea></label>
    <div class="bar"><button data-testid="post">Post</button></div>
    <p data-testid="error" role="alert"></p>
    <h2>Outbox</h2>
    <div id="outbox" class="scrolls"></div>
    <p data-testid="too-late" role="alert"></p>
  </section>
  <section>
    <h2>Entries</h2>
    <div data-testid="list" class="scrolls"></div>
  </section>
  <section>
    <h2>Stock</h2>
    <table><thead><tr><th>Good<th>Quantity<th>Cents</thead><tbody id="stock"></tbody></table>
  </section>
</main>
<template id="pair"><tr><th></th><td data-testid="qty"></td><td data-testid="value"></td></tr></template>
<template id="heading"><h3 data-testid="heading"></h3></template>
<template id="entry"><article data-testid="entry" tabindex="-1">
  <div class="bar"><span></span>Cost <b data-testid="cost"></b></div>
  <pre data-testid="lines"></pre>
  <div class="bar"><button data-testid="reuse">Reuse</button><button data-testid="amend">Amend</button><button data-testid="void">Void</button></div>
</article></template>
<template id="editor"><div>
  <p><label>Day <input data-testid="edit-day" inputmode="numeric"></label></p>
  <label>Steps <textarea data-testid="edit-steps" rows="4" wrap="off"></textarea></label>
  <div class="bar"><button data-testid="save">Save</button><button data-testid="close">Close</button><span data-testid="error" role="alert"></span></div>
</div></template>
<template id="change"><article data-testid="change" class="bar" tabindex="-1">
  <span></span><b></b><button data-testid="cancel">Cancel</button><button data-testid="dismiss">Dismiss</button>
</article></template>
<script>
const $ = (name, within = document) => within.querySelector(`[data-testid="${name}"]`), list = $("list");
const copyOf = template => document.getElementById(template).content.firstChild.cloneNode(true);
const LINE_HEIGHT = 20, CONTROLS = "button, input, textarea";
const read = name => JSON.parse(localStorage.getItem(name)), write = (name, value) => localStorage.setItem(name, JSON.stringify(value));
// Each change is stored under its own name, so that two tabs never overwrite each other's.
const outbox = () => Object.keys(localStorage).filter(name => name.startsWith("change ")).map(read).filter(Boolean).sort((a, b) => a.order - b.order);
let known = { revision: -1, entries: [], stock: [], keys: [] };
function ledger() {
  if ((read("revision") ?? -1) > known.revision) known = read("ledger");
  return known;
}
const shows = change => ledger().keys.includes(change.key);
function update({ key }, fields) {
  const stored = read(`change ${key}`);
  if (stored) write(`change ${key}`, { ...stored, ...fields });
  render();
}
function drop({ key }) {
  localStorage.removeItem(`change ${key}`);
  render();
}
function enqueue(path, body, title) {
  const key = crypto.randomUUID(), order = Math.max(Date.now(), ...outbox().map(change => change.order + 1));
  write(`change ${key}`, { key, order, path, body, title, state: "waiting" });
  render();
  deliver();
}

async function ask(path, body) {
  try {
    const response = await fetch(path, { method: body ? "POST" : "GET", body: JSON.stringify(body), signal: AbortSignal.timeout(4000) });
    return response.status < 500 && { ...await response.json(), ok: response.ok };
  } catch { return false; }
}
async function refresh() {
  const answer = await ask(`/api/ledger?have=${ledger().revision}`);
  if (answer.revision > ledger().revision) {
    write("ledger", known = answer);
    write("revision", answer.revision);
  }
  render();
  outbox().filter(shows).forEach(drop);
}
let delivering = false;
async function deliver() {
  const change = outbox().find(each => each.state === "cancelling" || each.state === "waiting" && !each.accepted);
  if (delivering || !change) return;
  delivering = true;
  const { key } = change, cancelling = change.state === "cancelling";
  const answer = await (cancelling ? ask("/api/cancels", { key }) : ask(change.path, { ...change.body, key }));
  delivering = false;
  if (!answer) return;
  if (answer.cancelled) drop(change);
  else if (answer.ok) update(change, { accepted: true });
  else if (read(`change ${key}`)?.state === "waiting") update(change, { state: "refused" });
  refresh();
  if (!cancelling) deliver();
}

const whole = (text, low, high) => /^\d+$/.test(text) && text >= low && text <= high ? +text : NaN;
function parse(line) {
  const [, op, qty, good, place, cents] = line.trim().replace(/\s+/g, " ")
    .match(/^(receive|ship|move|build|count) (\d+) (?:(bolt|plate|kit) )?(north|south)(?: (\d+))?$/) ?? [];
  const step = { op, good, place, qty: whole(qty, op === "count" ? 0 : 1, 1e6), cents: cents && whole(cents, 0, 1e12) };
  return (op === "build") === !good && (op === "receive") === !!cents && !Object.values(step).includes(NaN) && step;
}
// Gives the day and the steps, or else shows what is wrong.
function readForm(dayField, area, error) {
  const day = whole(dayField.value.trim(), 1, 365), lines = area.value.split("\n"), steps = lines.filter(line => line.trim()).map(parse);
  const bad = lines.findIndex(line => line.trim() && !parse(line));
  error.textContent = bad >= 0 ? `Line ${bad + 1} is not a step.` : !day ? "Give a day from 1 to 365."
    : !steps.length || steps.length > 2000 ? "Give 1 to 2,000 steps." : "";
  area.focus();
  if (bad >= 0) {
    const end = lines.slice(0, bad + 1).join("\n").length;
    select(area, end - lines[bad].length, end);
  }
  return !error.textContent && { day, steps };
}
function select(area, start, end, direction) {
  area.setSelectionRange(start, end, direction);
  const line = area.value.slice(0, start).split("\n").length;
  area.scrollTo({ top: line * LINE_HEIGHT - area.clientHeight / 2, left: 0, behavior: "instant" });
}

// The browser has one history for all the fields of a page, so each text area keeps its own.
const stateOf = area => [area.value, area.selectionStart, area.selectionEnd, area.selectionDirection];
function remember(area) {
  (area.past ??= []).push(stateOf(area));
  area.future = [];
}
function travel(area, from, to) {
  if (!from?.length) return;
  const [text, ...selection] = from.pop();
  to.push(stateOf(area));
  area.value = text;
  select(area, ...selection);
}
function replace(area, text, start, end) {
  remember(area);
  area.setRangeText(text, start, end);
  area.focus();
  select(area, start + text.length, start + text.length);
}
addEventListener("beforeinput", event => {
  if (!event.target.matches("textarea")) return;
  if (event.inputType.startsWith("history")) event.preventDefault();
  else remember(event.target);
});
onkeydown = event => {
  const area = event.target, key = event.key.toLowerCase();
  if (!area.matches("textarea") || !(event.ctrlKey || event.metaKey) || key !== "z" && key !== "y") return;
  event.preventDefault();
  if (key === "z" && !event.shiftKey) travel(area, area.past, area.future);
  else travel(area, area.future, area.past);
};

$("post").act = () => {
  const area = $("steps"), entry = readForm($("day"), area, $("error"));
  $("too-late").textContent = "";
  if (!entry) return;
  enqueue("/api/entries", entry, `Day ${entry.day}: ${area.value.trim().split("\n")[0]}${entry.steps[1] ? "…" : ""}`);
  replace(area, "", 0, area.value.length);
};
function openEditor(row, { id, version, day, lines }) {
  const editor = row.appendChild(copyOf("editor"));
  function close() {
    row.focus({ preventScroll: true });
    editor.remove();
  }
  $("edit-day", editor).value = day;
  $("edit-steps", editor).value = lines;
  $("close", editor).act = close;
  $("save", editor).act = () => {
    const entry = readForm($("edit-day", editor), $("edit-steps", editor), $("error", editor));
    if (!entry) return;
    close();
    enqueue("/api/amends", { id, version, ...entry }, `Amend no. ${id}`);
  };
}

// A press stays with its button if that is carried off, and the second press of a double click does nothing.
let press = null, beganOnButton = false;
function act(button) {
  if (button.checkVisibility() && button.ariaDisabled !== "true") button.act();
}
onmousedown = event => {
  const { target } = event;
  if (event.detail > 1 && beganOnButton) return event.preventDefault();
  beganOnButton = Boolean(target.act);
  if (target.act && !event.button) press = { button: target, box: target.getBoundingClientRect() };
};
onmouseup = ({ target, x, y }) => {
  if (!press) return;
  const { button, box } = press;
  press = null;
  if (target === button || x >= box.left && x <= box.right && y >= box.top && y <= box.bottom) act(button);
};
onclick = ({ target, detail }) => { if (target.act && !detail) act(target); };
addEventListener("focusin", ({ target }) => {
  if (target.matches(CONTROLS)) target.scrollIntoView({ block: "nearest", behavior: "instant" });
});

const rows = new Map(), cancelling = new Map();
const rowOf = (template, key) => rows.get(template + key) ?? rows.set(template + key, copyOf(template)).get(template + key);
function show(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}
const selected = () => getSelection().isCollapsed ? null : getSelection().anchorNode.parentElement;
// A row that is put elsewhere in the document loses its focus and selected text, so the others move around one that is in use.
function arrange(parent, wanted) {
  const kept = new Set(wanted), areas = [...parent.querySelectorAll("textarea")].map(area => [area, area.scrollTop, area.scrollLeft]);
  const pinned = wanted.find(row => row.moved && (row.contains(document.activeElement) || row.contains(selected())));
  for (const row of [...parent.children]) if (!kept.has(row)) row.remove();
  let next = null;
  for (const row of wanted.toReversed()) {
    if (!row.isConnected || (pinned ? row !== pinned : row.moved)) parent.insertBefore(row, next);
    next = row;
  }
  for (const [area, top, left] of areas) if (area.scrollTop !== top || area.scrollLeft !== left) area.scrollTo({ top, left, behavior: "instant" });
}
const topInList = element => element === list ? 0 : element.offsetTop + topInList(element.offsetParent);
// Gives a function that scrolls the list back to what is in view now.
function holdView() {
  const { scrollTop, clientHeight, scrollHeight } = list, atEnd = scrollTop + clientHeight >= scrollHeight - 2;
  const inView = element => topInList(element) < scrollTop + clientHeight && topInList(element) + element.offsetHeight > scrollTop;
  const inUse = [document.activeElement.closest(CONTROLS), selected()].filter(element => element?.closest("article") && list.contains(element));
  const anchors = [...inUse, ...atEnd ? [] : list.querySelectorAll("article")].filter(inView).map(element => [element, topInList(element) - scrollTop]);
  return () => {
    const [anchor, offset] = anchors.find(([element]) => element.offsetParent && !element.moved) ?? [];
    const top = anchor ? topInList(anchor) - offset : atEnd ? list.scrollHeight : scrollTop;
    if (top !== list.scrollTop) list.scrollTo({ top, behavior: "instant" });
  };
}
function pairRow({ good, place, qty, text: cents }) {
  const row = rowOf("pair", good + place);
  [`${good}, ${place}`, qty, cents].forEach((text, index) => show(row.cells[index], text));
  for (const cell of row.cells) Object.assign(cell.dataset, { good, place });
  return row;
}
function headingRow(day) {
  const row = rowOf("heading", day);
  row.dataset.day = day;
  show(row, `Day ${day}`);
  return row;
}
function entryRow(entry, busy) {
  const { id, lines } = entry, row = rowOf("entry", id);
  row.moved = row.day !== entry.day;
  row.day = entry.day;
  Object.assign(row.dataset, { id, void: entry.void });
  show(row.querySelector("span"), `No. ${id}${entry.void ? ", void" : ""}`);
  show($("cost", row), entry.text);
  show($("lines", row), lines);
  for (const name of ["void", "amend"]) Object.assign($(name, row), { hidden: entry.void, ariaDisabled: busy });
  $("reuse", row).act = () => replace($("steps"), `${lines}\n`, $("steps").selectionStart, $("steps").selectionEnd);
  $("void", row).act = () => enqueue("/api/voids", { id }, `Void no. ${id}`);
  $("amend", row).act = () => {
    if (!$("edit-steps", row)) openEditor(row, entry);
    $("edit-steps", row).focus({ preventScroll: true });
  };
  return row;
}
function changeRow(change) {
  const row = rowOf("change", change.key);
  show(row.children[0], change.title);
  show(row.children[1], row.dataset.state = change.state);
  $("cancel", row).hidden = change.state !== "waiting";
  $("cancel", row).act = () => { update(change, { state: "cancelling" }); deliver(); };
  $("dismiss", row).hidden = change.state !== "refused";
  $("dismiss", row).act = () => drop(change);
  return row;
}
function render() {
  const stored = outbox(), changes = stored.filter(change => !shows(change)), { entries, stock } = ledger();
  const busy = changes.filter(change => change.state === "waiting").map(change => change.body.id);
  for (const change of stored) if (change.state === "cancelling") cancelling.set(change.key, change);
  for (const change of [...cancelling.values()].filter(shows)) {
    $("too-late").textContent = `Too late to cancel: ${change.title}.`;
    cancelling.delete(change.key);
  }
  const focused = document.activeElement, home = focused.closest("article"), restoreView = holdView();
  const days = [...Map.groupBy(entries, entry => entry.day)].sort(([one], [other]) => one - other);
  arrange(document.getElementById("stock"), stock.map(pairRow));
  arrange(list, days.flatMap(([day, group]) => [headingRow(day), ...group.map(entry => entryRow(entry, busy.includes(entry.id)))]));
  arrange(document.getElementById("outbox"), changes.map(changeRow));
  if (home && !focused.checkVisibility()) (home.isConnected ? home : $("steps")).focus({ preventScroll: true });
  restoreView();
}
function tick() {
  refresh();
  deliver();
}
onstorage = render;
setInterval(tick, 1000);
render();
tick();
</script>
</html>"""

db = sqlite3.connect(os.path.join(os.environ["DATA_DIR"], "ledger.db"), check_same_thread=False)
db.executescript(SCHEMA)
lock = threading.Lock()
played = []


class Malformed(Exception):
    pass


class Short(Exception):
    """Holds the id of the entry that takes more than is there."""


# The lots of one good at one place are a binary tree over the bits of their ages, so that a step costs the same
# however many lots it takes. A node is (quantity, value, older, newer), and a lot has neither branch.
NOTHING = (0, 0, None, None)


def joined(older, newer):
    return older[0] + newer[0], older[1] + newer[1], older, newer


def lot(age, qty, cents):
    tree = (qty, cents, None, None)
    for bit in range(AGE_BITS):
        tree = (qty, cents, NOTHING, tree) if age >> bit & 1 else (qty, cents, tree, NOTHING)
    return tree


def merged(one, other):
    if not one[0] or not other[0]:
        return one if one[0] else other
    if one[2] is None:
        return one[0] + other[0], one[1] + other[1], None, None
    return joined(merged(one[2], other[2]), merged(one[3], other[3]))


def split(tree, wanted):
    """The oldest units, and the rest."""
    qty, cents, older, newer = tree
    if wanted in (0, qty):
        return (tree, NOTHING) if wanted else (NOTHING, tree)
    if older is None:
        value = cents * wanted // qty
        return (wanted, value, None, None), (qty - wanted, cents - value, None, None)
    first, second = split(older, min(wanted, older[0])), split(newer, max(wanted - older[0], 0))
    return joined(first[0], second[0]), joined(first[1], second[1])


def play_step(shelves, step, age, entry):
    """Returns the step's cost."""
    op, good, place, qty = step["op"], step.get("good"), step["place"], step["qty"]

    def put(good, place, lots):
        shelves[good, place] = merged(shelves[good, place], lots)

    def take(good, wanted):
        if wanted > shelves[good, place][0]:
            raise Short(entry)
        taken, shelves[good, place] = split(shelves[good, place], wanted)
        return taken

    if op == "receive":
        put(good, place, lot(age, qty, step["cents"]))
    elif op == "build":
        put("kit", place, lot(age, qty, take("bolt", 2 * qty)[1] + take("plate", qty)[1]))
    elif op == "move":
        put(good, PLACES[place == "north"], take(good, qty))
    elif op == "count" and qty > shelves[good, place][0]:
        put(good, place, lot(age, qty - shelves[good, place][0], 0))
    else:
        return take(good, qty if op == "ship" else shelves[good, place][0] - qty)[1]
    return 0


def play():
    """The shelves and the costs. Entries are played again only from the first that differs from last time."""
    shelves, age, costs = dict.fromkeys(product(GOODS, PLACES), NOTHING), 0, {}
    query = "SELECT id, steps FROM entry WHERE NOT void ORDER BY day, id"
    for index, (entry, text) in enumerate(db.execute(query).fetchall()):
        if index == len(played) or played[index][0] != text:
            shelves, steps = dict(shelves), json.loads(text)
            cost = sum(play_step(shelves, step, age + n, entry) for n, step in enumerate(steps))
            played[index:] = [(text, shelves, age + len(steps), cost)]
        _, shelves, age, costs[entry] = played[index]
    return shelves, costs


def figure(name, value):
    """With a copy as text, since JavaScript's numbers are too short for the largest."""
    return {name: value, "text": str(value)}


def as_lines(steps):
    return "\n".join(" ".join(str(step[name]) for name in WORDS.get(step["op"], WORDS["ship"])) for step in steps)


def ledger(have):
    keys = [key for (key,) in db.execute("SELECT key FROM answer WHERE status = 201")]
    if have == [str(len(keys))]:
        return {"revision": len(keys)}
    shelves, costs = play()
    entries = [
        {"id": entry, "day": day, "version": version, "void": bool(void), "lines": as_lines(json.loads(steps))}
        | figure("cost", costs.get(entry, 0))
        for entry, day, steps, version, void in db.execute("SELECT * FROM entry ORDER BY id")
    ]
    stock = [
        {"good": good, "place": place, "qty": lots[0]} | figure("cents", lots[1])
        for (good, place), lots in shelves.items()
    ]
    return {"revision": len(keys), "keys": keys, "entries": entries, "stock": stock}


def require(condition):
    if not condition:
        raise Malformed


def whole(value, low, high):
    return type(value) is int and low <= value <= high


def validate_entry(data):
    steps = data.get("steps")
    require(whole(data.get("day"), 1, 365) and isinstance(steps, list) and 1 <= len(steps) <= 2000)
    for step in steps:
        require(isinstance(step, dict) and step.get("op") in ("receive", "ship", "move", "build", "count"))
        require(step.get("place") in PLACES and (step["op"] == "build" or step.get("good") in GOODS))
        require(whole(step.get("qty"), step["op"] != "count", 10**6))
        require(step["op"] != "receive" or whole(step.get("cents"), 0, 10**12))


def add_entry(data):
    values = [data["day"], json.dumps(data["steps"])]
    entry = db.execute("INSERT INTO entry VALUES (NULL, ?, ?, 1, 0)", values).lastrowid
    try:
        return 201, {"id": entry, "cost": play()[1][entry]}
    except Short as short:
        db.rollback()
        return 409, {"blocked_by": None if short.args[0] == entry else short.args[0]}


def change_entry(data, amends):
    query = "SELECT version, void FROM entry WHERE id = ?"
    found = whole(data["id"], 1, 2**62) and db.execute(query, [data["id"]]).fetchone()
    if not found:
        return 404, {"error": "There is no such entry."}
    if found[1] or (amends and found[0] != data["version"]):
        return 409, {"error": "That entry has changed."}
    if amends:
        values = [data["day"], json.dumps(data["steps"]), data["id"]]
        db.execute("UPDATE entry SET day = ?, steps = ?, version = version + 1 WHERE id = ?", values)
    else:
        db.execute("UPDATE entry SET void = 1 WHERE id = ?", [data["id"]])
    try:
        play()
    except Short as short:
        db.rollback()
        return 409, {"blocked_by": short.args[0]}
    return 201, {"id": data["id"]}


def post(path, data):
    require(isinstance(data, dict) and isinstance(data.get("key"), str) and 1 <= len(data["key"]) <= 100)
    key, request = data["key"], json.dumps([path, data], sort_keys=True)
    asked, status, body = (
        db.execute("SELECT request, status, body FROM answer WHERE key = ?", [key]).fetchone() or [None] * 3
    )
    if path == "/api/cancels":
        if status != 201:
            db.execute("REPLACE INTO answer VALUES (?, '', 410, '{}')", [key])
        return 200, {"cancelled": status != 201}
    require(path in ("/api/entries", "/api/voids", "/api/amends"))
    require(path == "/api/entries" or type(data.get("id")) is int)
    require(path != "/api/amends" or type(data.get("version")) is int)
    if path != "/api/voids":
        validate_entry(data)
    if status:
        return (
            (status, json.loads(body)) if status == 410 or asked == request else (422, {"error": "That key is used."})
        )
    status, answer = add_entry(data) if path == "/api/entries" else change_entry(data, amends=path == "/api/amends")
    db.execute("INSERT INTO answer VALUES (?, ?, ?, ?)", [key, request, status, json.dumps(answer)])
    return status, answer


def get(address):
    if address.path != "/api/ledger":
        return (200, PAGE) if address.path == "/" else (404, {"error": "There is nothing here."})
    return 200, ledger(parse_qs(address.query).get("have"))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body, address = self.rfile.read(int(self.headers.get("Content-Length", 0))), urlsplit(self.path)
        try:
            with lock, db:
                status, answer = get(address) if self.command == "GET" else post(address.path, json.loads(body))
        except (Malformed, ValueError):
            status, answer = 400, {"error": "The request is malformed."}
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8" if answer is PAGE else "application/json")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write((answer if answer is PAGE else json.dumps(answer)).encode())

    do_POST = do_GET


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
