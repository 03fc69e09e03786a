import json
import os
import sqlite3
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from urllib.parse import parse_qs, urlsplit

GOODS, PLACES = ("bolt", "plate", "kit"), ("north", "south")
AGE_BITS = 20
SCHEMA = """
CREATE TABLE IF NOT EXISTS entry (id INTEGER PRIMARY KEY, day INTEGER, steps TEXT, key TEXT, void_key TEXT);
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
  body { max-width: 1080px; margin: auto; padding: 32px 16px; background: #f6f3ec; color: #26221a; font: 16px/1.4 system-ui, sans-serif; font-variant-numeric: tabular-nums; }
  main { display: grid; grid-template-columns: repeat(auto-fit, minmax(300px, 1fr)); gap: 20px; align-items: start; }
  section { padding: 20px; border-radius: 14px; background: #fff; }
  h1, h2 { margin: 0 0 14px; }
  h2 { font-size: 18px; }
  table { width: 100%; margin-bottom: 24px; border-collapse: collapse; table-layout: fixed; overflow-wrap: anywhere; }
  th, td { padding: 5px 0; border-bottom: 1px solid #e6e1d5; text-align: right; }
  th:first-child { text-align: left; }
  label { display: grid; gap: 4px; margin-bottom: 12px; }
  input, textarea, button { min-height: 36px; padding: 6px 12px; border: 1px solid #857d6b; border-radius: 8px; background: none; color: inherit; font: inherit; }
  input, textarea { width: 100%; }
  form button { border: 0; background: #8a3d12; color: #fff; font-weight: 600; }
  button:disabled { opacity: .4; }
  ol { margin: 0; padding: 0; list-style: none; }
  li { display: flex; align-items: center; gap: 12px; min-height: 48px; border-top: 1px solid #e6e1d5; }
  li span:first-child { flex: 1; }
  [data-void=true] { color: #6b6556; text-decoration: line-through; }
  [data-state=cancelling] { font-style: italic; }
  [data-state=refused], [role=alert] { color: #a51d1d; }
</style>
<h1>Stock ledger</h1>
<main>
  <section>
    <h2>New entry</h2>
    <form>
      <label>Day <input data-testid="day" value="1" inputmode="numeric"></label>
      <label>Steps, one to a line <textarea data-testid="steps" rows="4" placeholder="receive 10 bolt north 1250"></textarea></label>
      <button data-testid="post">Post</button>
    </form>
    <p data-testid="error" role="alert"></p>
    <p data-testid="too-late" role="alert"></p>
    <h2>Outbox</h2>
    <ol id="outbox"></ol>
  </section>
  <section>
    <h2>Stock</h2>
    <table><thead><tr><th>Good<th>Quantity<th>Cents</thead><tbody id="stock"></tbody></table>
    <h2>Entries</h2>
    <ol id="entries"></ol>
  </section>
</main>
<template id="pair"><tr><th></th><td data-testid="qty"></td><td data-testid="value"></td></tr></template>
<template id="entry"><li data-testid="entry"><span></span>Cost <b data-testid="cost"></b><button data-testid="void">Void</button></li></template>
<template id="change"><li data-testid="change"><span></span><b></b><button data-testid="cancel">Cancel</button><button data-testid="dismiss">Dismiss</button></li></template>
<script>
const $ = (name, within = document) => within.querySelector(`[data-testid="${name}"]`);
const read = name => JSON.parse(localStorage.getItem(name)), write = (name, value) => localStorage.setItem(name, JSON.stringify(value));
// Each change is stored under its own name, so that two tabs never overwrite each other's.
const outbox = () => Object.keys(localStorage).filter(name => name.startsWith("change ")).map(read).filter(Boolean).sort((a, b) => a.order - b.order);
const ledger = () => read("ledger") ?? { revision: -1, entries: [], stock: [] };
const shows = change => ledger().entries.some(entry => [entry.key, entry.void_key].includes(change.key));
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
  const answer = await ask("/api/ledger");
  if (answer.revision > ledger().revision) write("ledger", answer);
  for (const change of outbox().filter(shows)) {
    if (change.state === "cancelling") $("too-late").textContent = `Too late to cancel: ${change.title}.`;
    drop(change);
  }
  render();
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
document.forms[0].onsubmit = event => {
  event.preventDefault();
  const day = whole($("day").value.trim(), 1, 365), lines = $("steps").value.split("\n").filter(line => line.trim()), steps = lines.map(parse);
  $("too-late").textContent = "";
  $("error").textContent = !day ? "Give a day from 1 to 365." : !steps.length || steps.length > 2000 ? "Give 1 to 2,000 steps."
    : steps.includes(false) ? `This is not a step: ${lines[steps.indexOf(false)]}` : "";
  if ($("error").textContent) return;
  $("steps").value = "";
  enqueue("/api/entries", { day, steps }, `Day ${day}: ${lines[0]}${lines[1] ? "…" : ""}`);
};

// Rows are kept, and only ever added at the end, so that the focus and a press stay where they are.
function rows(list, template, items, keyOf, fill) {
  const parent = document.getElementById(list), old = new Map([...parent.children].map(row => [row.key, row]));
  for (const item of items) {
    const row = old.get(keyOf(item)) ?? parent.appendChild(document.getElementById(template).content.firstChild.cloneNode(true));
    old.delete(row.key = keyOf(item));
    fill(row, item);
  }
  old.forEach(row => row.remove());
}
function render() {
  const { entries, stock } = ledger(), changes = outbox().filter(change => !shows(change));
  rows("stock", "pair", stock, pair => pair.good + pair.place, (row, { good, place, qty, text: cents }) => {
    [`${good}, ${place}`, qty, cents].forEach((text, index) => row.cells[index].textContent = text);
    for (const cell of row.cells) Object.assign(cell.dataset, { good, place });
  });
  rows("entries", "entry", entries, entry => entry.id, (row, entry) => {
    Object.assign(row.dataset, { id: entry.id, void: entry.void });
    row.firstChild.textContent = `No. ${entry.id}, day ${entry.day}`;
    $("cost", row).textContent = entry.text;
    $("void", row).hidden = entry.void;
    $("void", row).disabled = changes.some(change => change.body.id === entry.id && change.state !== "refused");
    $("void", row).onclick = () => enqueue("/api/voids", { id: entry.id }, `Void no. ${entry.id}`);
  });
  rows("outbox", "change", changes, change => change.key, (row, change) => {
    row.firstChild.textContent = change.title;
    row.dataset.state = row.children[1].textContent = change.state;
    $("cancel", row).hidden = change.state !== "waiting";
    $("cancel", row).onclick = () => { update(change, { state: "cancelling" }); deliver(); };
    $("dismiss", row).hidden = change.state !== "refused";
    $("dismiss", row).onclick = () => drop(change);
  });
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


def play(last_day=365):
    """The shelves and the costs. Entries are played again only from the first that differs from last time."""
    shelves, age, costs = dict.fromkeys(product(GOODS, PLACES), NOTHING), 0, {}
    query = "SELECT id, key, steps FROM entry WHERE void_key IS NULL AND day <= ? ORDER BY day, id"
    for index, (entry, key, text) in enumerate(db.execute(query, [last_day]).fetchall()):
        if index == len(played) or played[index][0] != (key, text):
            shelves, steps = dict(shelves), json.loads(text)
            cost = sum(play_step(shelves, step, age + n, entry) for n, step in enumerate(steps))
            played[index:] = [((key, text), shelves, age + len(steps), cost)]
        _, shelves, age, costs[entry] = played[index]
    return shelves, costs


def figure(name, value):
    """With a copy as text, since JavaScript's numbers are too short for the largest."""
    return {name: value, "text": str(value)}


def ledger(day):
    shelves, costs = play(day)[0], play()[1]
    entries = [
        {"id": entry, "day": on, "void": void_key is not None, "key": key, "void_key": void_key}
        | figure("cost", costs.get(entry, 0))
        for entry, on, key, void_key in db.execute("SELECT id, day, key, void_key FROM entry ORDER BY id")
    ]
    stock = [
        {"good": good, "place": place, "qty": lots[0]} | figure("cents", lots[1])
        for (good, place), lots in shelves.items()
    ]
    return {"revision": sum(1 + entry["void"] for entry in entries), "entries": entries, "stock": stock}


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
    values = [data["day"], json.dumps(data["steps"]), data["key"]]
    entry = db.execute("INSERT INTO entry VALUES (NULL, ?, ?, ?, NULL)", values).lastrowid
    try:
        return 201, {"id": entry, "cost": play()[1][entry]}
    except Short as short:
        db.rollback()
        return 409, {"blocked_by": None if short.args[0] == entry else short.args[0]}


def void_entry(data):
    found = (
        whole(data["id"], 1, 2**62) and db.execute("SELECT void_key FROM entry WHERE id = ?", [data["id"]]).fetchone()
    )
    if not found or found[0] is not None:
        return 409 if found else 404, {"error": "There is no such entry, or it is void already."}
    db.execute("UPDATE entry SET void_key = ? WHERE id = ?", [data["key"], data["id"]])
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
    if path == "/api/entries":
        validate_entry(data)
    else:
        require(path == "/api/voids" and type(data.get("id")) is int)
    if status:
        return (
            (status, json.loads(body)) if status == 410 or asked == request else (422, {"error": "That key is used."})
        )
    status, answer = add_entry(data) if path == "/api/entries" else void_entry(data)
    db.execute("INSERT INTO answer VALUES (?, ?, ?, ?)", [key, request, status, json.dumps(answer)])
    return status, answer


def get(address):
    if address.path != "/api/ledger":
        return (200, PAGE) if address.path == "/" else (404, {"error": "There is nothing here."})
    day = int(parse_qs(address.query).get("day", [365])[0])
    require(1 <= day <= 365)
    return 200, ledger(day)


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
