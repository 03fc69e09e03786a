import json
import os
import sqlite3
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

SCHEMA = """
CREATE TABLE IF NOT EXISTS list (items TEXT);
CREATE TABLE IF NOT EXISTS applied (id TEXT PRIMARY KEY, browser TEXT);
"""
PAGE = r"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Shopping list</title>
<style>
  * { box-sizing: border-box; }
  body { max-width: 640px; margin: auto; padding: 28px 12px; background: #eef5ee; color: #18281c; font: 16px/1.4 system-ui, sans-serif; }
  header, form, li { display: flex; align-items: center; gap: 8px; }
  h1 { flex: 1; margin: 0; font-size: 24px; }
  form { margin: 16px 0; }
  input, button { height: 36px; margin: 0; padding: 0 10px; border: 1px solid #6f8574; border-radius: 8px; background: #fff; color: inherit; font: inherit; accent-color: #1f6b3a; }
  input:not([type]) { flex: 1; min-width: 0; }
  [type=checkbox] { flex: none; width: 24px; }
  button { flex: none; min-width: 32px; cursor: pointer; }
  :disabled, [aria-disabled=true] { opacity: .4; cursor: default; }
  ol { margin: 0; padding: 0; list-style: none; }
  li { height: 52px; padding: 0 8px; border-bottom: 1px solid #dbe7dc; background: #fff; }
  li input:not([type]) { border-color: transparent; }
  li:has(:checked) input { color: #5a6b5e; text-decoration: line-through; }
  li b { min-width: 20px; text-align: center; }
  li.dragged { background: #d7ecd9; }
  [data-testid=grip] { padding: 8px 4px; color: #5a6b5e; cursor: grab; user-select: none; touch-action: none; }
</style>
<main>
  <header><h1>Shopping list</h1><span><b data-testid="pending"></b> to send</span></header>
  <form>
    <input data-testid="new-item" aria-label="New item" placeholder="Add an item">
    <button data-testid="clear" type="button">Clear ticked</button>
    <button data-testid="undo" type="button">Undo</button>
  </form>
  <ol></ol>
</main>
<template><li data-testid="item">
  <span data-testid="grip" title="Drag to move">≡</span>
  <input data-testid="done" type="checkbox" aria-label="Done">
  <input data-testid="text" aria-label="Item">
  <button data-testid="less" aria-label="Less">−</button><b data-testid="qty"></b><button data-testid="more" aria-label="More">+</button>
  <button data-testid="delete" aria-label="Delete">×</button>
</li></template>
<script>
const $ = (name, within = document) => within.querySelector(`[data-testid="${name}"]`), list = document.querySelector("ol");
const read = name => JSON.parse(localStorage.getItem(name)), write = (name, value) => localStorage.setItem(name, JSON.stringify(value));
if (!read("browser")) write("browser", crypto.randomUUID());
const known = () => read("list") ?? { revision: -1, all: [], applied: [] };
// Each change is stored under its own name, so that two tabs never overwrite each other's.
const stored = () => Object.keys(localStorage).filter(name => name.startsWith("change ")).map(read).filter(Boolean).sort((a, b) => a.order - b.order);
const pending = ({ applied } = known()) => stored().filter(change => !applied.includes(change.id));
const rows = new Map(), undoable = [];
let items = [], pressed = null, dragged = null, sending = false;

function apply(all, change) {
  const item = all.find(each => each.id === change.item), named = all.filter(each => change.items?.includes(each.id));
  const fresh = { id: change.id, text: change.text, qty: 1, done: false, deleted: false };
  if (change.kind === "add") all.push(fresh);
  else if (change.kind === "clear") named.forEach(each => each.deleted ||= each.done);
  else if (change.kind === "restore") named.forEach(each => each.deleted = false);
  else if (!item) return;
  else if (change.kind === "count") item.qty = Math.max(1, item.qty + change.by);
  else if (change.kind === "tick") item.done = change.done;
  else if (change.kind === "delete") item.deleted ||= ["text", "qty", "done"].every(name => item[name] === change[name]);
  else if (change.kind === "revert") item.text = item.text === change.text ? change.base : item.text;
  else if (change.kind === "move") {
    all.splice(all.indexOf(item), 1);
    all.splice(all.findIndex(each => each.id === change.after) + 1, 0, item);
  } else if ([change.base, change.text].includes(item.text)) Object.assign(item, { text: change.text, deleted: false });
  else all.splice(all.indexOf(item) + 1, 0, fresh);
}
function make(change, opposite) {
  const id = change.id ?? crypto.randomUUID();
  write(`change ${id}`, { ...change, id, order: Math.max(Date.now(), ...stored().map(each => each.order + 1)) });
  if (opposite) undoable.push(opposite);
  render();
  send();
}

// Every request carries the whole queue in order, so whichever copy comes first keeps the order.
async function exchange(changes) {
  try {
    const options = { method: changes ? "POST" : "GET", body: JSON.stringify(changes), signal: AbortSignal.timeout(4000) };
    const answer = await (await fetch(`/api/list?browser=${read("browser")}`, options)).json();
    if (answer.revision > known().revision) write("list", answer);
    for (const id of known().applied) localStorage.removeItem(`change ${id}`);
  } catch { return false; }
  render();
  return true;
}
async function send() {
  if (sending || !pending().length) return;
  sending = true;
  const sent = await exchange(pending());
  sending = false;
  if (sent) send();
}

const shownIds = () => [...list.children].map(row => row.item.id);
function move(id, index) {
  const before = shownIds(), others = before.filter(each => each !== id), was = before.indexOf(id);
  if (index < 0 || index > others.length || was < 0 || index === was) return;
  make({ kind: "move", item: id, after: others[index - 1] }, { kind: "move", item: id, after: before[was - 1] });
}
function makeRow(id) {
  const row = document.querySelector("template").content.firstChild.cloneNode(true), field = $("text", row);
  const change = (fields, opposite) => make({ item: id, ...fields }, { item: id, ...fields, ...opposite });
  function finish(keep) {
    const { base } = row, text = field.value.trim();
    row.base = undefined;
    if (keep && base !== undefined && text && text !== base) change({ kind: "edit", base, text }, { kind: "revert" });
    else if (base !== undefined) render();
  }
  field.oninput = () => row.base ??= row.item.text;
  field.onblur = () => finish(true);
  field.onkeydown = event => {
    const step = event.altKey && { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step) { event.preventDefault(); move(id, shownIds().indexOf(id) + step); }
    if (event.key === "Enter" || event.key === "Escape") finish(event.key === "Enter");
  };
  $("more", row).onclick = () => change({ kind: "count", by: 1 }, { by: -1 });
  $("less", row).onclick = () => row.item.qty > 1 && change({ kind: "count", by: -1 }, { by: 1 });
  $("done", row).onclick = ({ target }) => change({ kind: "tick", done: target.checked }, { done: !target.checked });
  $("delete", row).onclick = () => {
    const { text, qty, done } = row.item;
    change({ kind: "delete", text, qty, done }, { kind: "restore", items: [id] });
  };
  $("grip", row).onpointerdown = () => (dragged = row).classList.add("dragged");
  row.onpointerdown = () => pressed = row;
  return row;
}
onpointerup = ({ clientX, clientY }) => {
  const over = document.elementFromPoint(clientX, clientY)?.closest("li"), row = dragged;
  pressed = dragged = null;
  row?.classList.remove("dragged");
  if (!row || !over || over === row) return;
  const { top, height } = over.getBoundingClientRect();
  move(row.item.id, shownIds().filter(id => id !== row.item.id).indexOf(over.item.id) + (clientY > top + height / 2));
};
document.forms[0].onsubmit = event => {
  event.preventDefault();
  const id = crypto.randomUUID(), text = $("new-item").value.trim();
  $("new-item").value = "";
  if (text) make({ kind: "add", id, text }, { kind: "delete", item: id, text, qty: 1, done: false });
};
$("clear").onclick = () => {
  const ticked = items.filter(item => item.done).map(item => item.id);
  make({ kind: "clear", items: ticked }, { kind: "restore", items: ticked });
};
$("undo").onclick = () => make(undoable.pop());

function render() {
  const state = known(), changes = pending(state);
  for (const change of changes) apply(state.all, change);
  items = state.all.filter(item => !item.deleted || rows.get(item.id)?.base !== undefined);
  const wanted = items.map(item => {
    const row = rows.get(item.id) ?? rows.set(item.id, makeRow(item.id)).get(item.id);
    row.item = item;
    if (row.base === undefined && $("text", row).value !== item.text) $("text", row).value = item.text;
    $("qty", row).textContent = item.qty;
    $("done", row).checked = item.done;
    $("less", row).ariaDisabled = item.qty === 1;
    return row;
  });
  for (const row of [...list.children]) if (!wanted.includes(row)) row.remove();
  if (wanted.some((row, index) => list.children[index] !== row)) {
    // A row that is taken out of the document loses the focus, so the others move around it.
    const pinned = wanted.indexOf(pressed ?? document.activeElement.closest("li"));
    if (pinned < 0 || !wanted[pinned].isConnected) list.append(...wanted);
    else { wanted[pinned].before(...wanted.slice(0, pinned)); wanted[pinned].after(...wanted.slice(pinned + 1)); }
  }
  $("pending").textContent = changes.length;
  $("clear").disabled = !items.some(item => item.done);
  $("undo").disabled = !undoable.length;
}
function tick() {
  exchange();
  send();
}
onstorage = render;
setInterval(tick, 1000);
render();
tick();
</script>
</html>"""


def new_item(name, text):
    return {"id": name, "text": text, "qty": 1, "done": False, "deleted": False}


def apply(items, change):
    kind, ids = change["kind"], [item["id"] for item in items]
    if kind == "add":
        items.append(new_item(change["id"], change["text"]))
    elif kind in ("clear", "restore"):
        for item in items:
            if item["id"] in change["items"]:
                item["deleted"] = kind == "clear" and (item["deleted"] or item["done"])
    elif change["item"] in ids:
        apply_to_one(items, ids.index(change["item"]), change)


def apply_to_one(items, index, change):
    item = items[index]
    match change["kind"]:
        case "count":
            item["qty"] = max(1, item["qty"] + change["by"])
        case "tick":
            item["done"] = change["done"]
        case "delete":
            item["deleted"] |= all(item[name] == change[name] for name in ("text", "qty", "done"))
        case "revert" if item["text"] == change["text"]:
            item["text"] = change["base"]
        case "move":
            del items[index]
            places = {each["id"]: place + 1 for place, each in enumerate(items)}
            items.insert(places.get(change.get("after"), 0), item)
        case "edit" if item["text"] in (change["base"], change["text"]):
            item.update(text=change["text"], deleted=False)
        case "edit":
            items.insert(index + 1, new_item(change["id"], change["text"]))


def exchange(browser, changes):
    items = json.loads(db.execute("SELECT items FROM list").fetchone()[0])
    for change in changes:
        if db.execute("INSERT OR IGNORE INTO applied VALUES (?, ?)", [change["id"], browser]).rowcount:
            apply(items, change)
    if changes:
        db.execute("UPDATE list SET items = ?", [json.dumps(items)])
    latest = db.execute("SELECT id FROM applied WHERE browser = ? ORDER BY rowid DESC LIMIT 1000", [browser])
    return {
        "items": [item for item in items if not item["deleted"]],
        "all": items,
        "applied": [row[0] for row in latest],
        "revision": db.execute("SELECT count(*) FROM applied").fetchone()[0],
    }


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body, address = self.rfile.read(int(self.headers.get("Content-Length", 0))), urlsplit(self.path)
        status, kind, answer = 200 if address.path in ("/", "/api/list") else 404, "text/html; charset=utf-8", PAGE
        if address.path == "/api/list":
            browser = parse_qs(address.query).get("browser", [""])[0]
            with lock, db:
                kind, answer = "application/json", json.dumps(exchange(browser, json.loads(body or "[]")))
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(answer.encode())

    do_POST = do_GET


lock = threading.Lock()
db = sqlite3.connect(os.path.join(os.environ["DATA_DIR"], "list.db"), check_same_thread=False)
db.executescript(SCHEMA)
with db:
    opening = [new_item(text, text) for text in ("Bread", "Milk", "Eggs", "Rice", "Tea")]
    db.execute("INSERT INTO list SELECT ? WHERE NOT EXISTS (SELECT * FROM list)", [json.dumps(opening)])
ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
