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
  body { max-width: 640px; margin: auto; padding: 20px 12px; background: #eef5ee; color: #18281c; font: 16px/1.4 system-ui, sans-serif; }
  header, .bar, li { display: flex; align-items: center; gap: 8px; }
  h1 { flex: 1; margin: 0; font-size: 24px; }
  .bar { margin: 10px 0; }
  input, button { height: 36px; margin: 0; padding: 0 10px; border: 1px solid #6f8574; border-radius: 8px; background: #fff; color: inherit; font: inherit; accent-color: #1f6b3a; }
  input:not([type]) { flex: 1; min-width: 0; }
  [type=checkbox] { flex: none; width: 24px; }
  button { flex: none; min-width: 32px; cursor: pointer; }
  [aria-disabled=true] { opacity: .4; cursor: default; }
  ol { position: relative; height: 576px; margin: 0; padding: 0; overflow-y: auto; overflow-anchor: none; background: #fff; list-style: none; }
  li { height: 48px; padding: 0 8px; border-bottom: 1px solid #dbe7dc; }
  li input:not([type]) { border-color: transparent; }
  li:has(:checked) input { color: #5a6b5e; text-decoration: line-through; }
  li b { min-width: 20px; text-align: center; }
  li.dragged { background: #d7ecd9; }
  [data-drop=before] { box-shadow: inset 0 3px #1f6b3a; }
  [data-drop=after] { box-shadow: inset 0 -3px #1f6b3a; }
  [data-testid=grip] { padding: 8px 4px; color: #5a6b5e; cursor: grab; user-select: none; }
</style>
<main>
  <header><h1>Shopping list</h1><span><b data-testid="pending"></b> to send</span></header>
  <div class="bar"><input data-testid="new-item" aria-label="New item" placeholder="Add items, with commas between them" autocomplete="off"></div>
  <div class="bar">
    <input data-testid="find" aria-label="Find" placeholder="Find" autocomplete="off">
    <button data-testid="clear">Clear ticked</button>
    <button data-testid="undo">Undo</button>
  </div>
  <ol data-testid="list"></ol>
</main>
<template><li data-testid="item">
  <span data-testid="grip" title="Drag to move">≡</span>
  <input data-testid="done" type="checkbox" aria-label="Done">
  <input data-testid="text" aria-label="Item" autocomplete="off">
  <button data-testid="less" aria-label="Less">−</button><b data-testid="qty"></b><button data-testid="more" aria-label="More">+</button>
  <button data-testid="delete" aria-label="Delete">×</button>
</li></template>
<script>
const $ = (name, within = document) => within.querySelector(`[data-testid="${name}"]`), list = $("list");
const read = name => JSON.parse(localStorage.getItem(name)), write = (name, value) => localStorage.setItem(name, JSON.stringify(value));
if (!read("browser")) write("browser", crypto.randomUUID());
const known = () => read("list") ?? { revision: -1, all: [], applied: [] };
// Each change is stored under its own name, so that two tabs never overwrite each other's.
const stored = () => Object.keys(localStorage).filter(name => name.startsWith("change ")).map(read).filter(Boolean).sort((a, b) => a.order - b.order);
const pending = ({ applied } = known()) => stored().filter(change => !applied.includes(change.id));
const rows = new Map(), undoable = [];
const EDGE = 30, SCROLL_SPEED = 0.4;
let held = null, press = null, drag = null, rendering = false, sending = false;

function apply(all, change) {
  const item = all.find(each => each.id === change.item), named = all.filter(each => change.items?.includes(each.id));
  const fresh = { id: change.id, text: change.text, qty: 1, done: false, deleted: false, moves: 0 };
  if (change.kind === "add") all.push(fresh);
  else if (change.kind === "clear") named.forEach(each => each.deleted ||= each.done);
  else if (change.kind === "restore") named.forEach(each => each.deleted = false);
  else if (!item) return;
  else if (change.kind === "count") item.qty = Math.max(1, item.qty + change.by);
  else if (change.kind === "tick") item.done = change.done;
  else if (change.kind === "delete") item.deleted ||= ["text", "qty", "done"].every(name => item[name] === change[name]);
  else if (change.kind === "revert") item.text = item.text === change.text ? change.base : item.text;
  else if (change.kind === "move") {
    item.moves++;
    all.splice(all.indexOf(item), 1);
    all.splice(all.findIndex(each => each.id === change.after) + 1, 0, item);
  } else if ([change.base, change.text].includes(item.text)) Object.assign(item, { text: change.text, deleted: false });
  else all.splice(all.indexOf(item) + 1, 0, fresh);
}
function make(change, opposite) {
  const id = change.id ?? crypto.randomUUID();
  write(`change ${id}`, { ...change, id, order: Math.max(Date.now(), ...stored().map(each => each.order + 1)) });
  if (opposite) undoable.push(opposite);
  render({ own: true });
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

const shownRows = () => [...list.children], tickedIds = () => shownRows().filter(row => row.item.done).map(row => row.item.id);
const reveal = id => rows.get(id)?.scrollIntoView({ block: "nearest", behavior: "instant" });
const scrollList = top => list.scrollTo({ top, behavior: "instant" });
function move(row, index) {
  const before = shownRows(), others = before.filter(each => each !== row), change = { kind: "move", item: row.item.id };
  if (index < 0 || index > others.length) return;
  make({ ...change, after: others[index - 1]?.item.id }, { ...change, after: row.previousSibling?.item.id });
}
function endTyping(row, keep = true) {
  if (row.base === undefined) return;
  const { base } = row, text = $("text", row).value.trim(), edit = { item: row.item.id, base, text };
  row.base = undefined;
  if (keep && text && text !== base) make({ kind: "edit", ...edit }, { kind: "revert", ...edit });
  else render({ own: true });
}
// A control's `plan` gives the action that it stands for now, which a press keeps until its release.
function rowOf(id) {
  if (rows.has(id)) return rows.get(id);
  const row = document.querySelector("template").content.firstChild.cloneNode(true), field = $("text", row);
  const action = (fields, opposite) => () => make({ item: id, ...fields }, { item: id, ...fields, ...opposite });
  field.oninput = () => row.base ??= row.item.text;
  field.onkeydown = event => {
    const step = event.altKey && { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step) {
      event.preventDefault();
      move(row, shownRows().indexOf(row) + step);
      reveal(id);
    }
    if (event.key === "Enter" || event.key === "Escape") endTyping(row, event.key === "Enter");
  };
  $("more", row).plan = () => action({ kind: "count", by: 1 }, { by: -1 });
  $("less", row).plan = () => action({ kind: "count", by: -1 }, { by: 1 });
  $("done", row).plan = () => action({ kind: "tick", done: !row.item.done }, { done: row.item.done });
  $("delete", row).plan = () => {
    const { text, qty, done } = row.item;
    return action({ kind: "delete", text, qty, done }, { kind: "restore", items: [id] });
  };
  rows.set(id, row);
  return row;
}
$("new-item").onkeydown = ({ key, target }) => {
  if (key !== "Enter") return;
  for (const text of target.value.split(",").map(part => part.trim()).filter(Boolean)) {
    const id = crypto.randomUUID();
    make({ kind: "add", id, text }, { kind: "delete", item: id, text, qty: 1, done: false });
    reveal(id);
  }
  target.value = "";
};
$("find").oninput = () => render();
$("clear").plan = () => {
  const items = tickedIds();
  return () => make({ kind: "clear", items }, { kind: "restore", items });
};
$("undo").plan = () => () => {
  const change = undoable.pop();
  make(change);
  reveal(change.items?.[0] ?? change.item);
};

// Typing ends once the focus has arrived, since the edit may move or remove the row that it is going to.
addEventListener("focusin", ({ target }) => {
  if (rendering) return;
  for (const row of shownRows()) if ($("text", row) !== target) endTyping(row);
  if (press && !press.box && press.control !== target) release(false);
});
addEventListener("focusout", ({ target, relatedTarget }) => {
  if (!rendering && !relatedTarget && document.activeElement !== target) shownRows().forEach(row => endTyping(row));
});

const planOf = control => control.ariaDisabled === "true" ? null : control.plan();
function release(acts) {
  if (acts) press?.action?.();
  held = press = drag = null;
  render();
}
onmousedown = event => {
  const { target } = event;
  if (event.button) return;
  held = target.closest("li");
  if (target.plan) {
    const box = target.getBoundingClientRect();
    target.focus({ preventScroll: true });
    press = { control: target, box, action: planOf(target) };
  } else if (target.dataset.testid === "grip") {
    event.preventDefault();
    drag = { x: event.x, y: event.y };
    requestAnimationFrame(time => scrollAtEdge(drag, time, time));
    markDrop();
  }
};
onmouseup = ({ target, x, y, button }) => {
  if (button) return;
  const drop = dropPlace(), box = press?.box;
  if (drop) move(held, drop.index);
  release(box && (target === press.control || x >= box.left && x <= box.right && y >= box.top && y <= box.bottom));
};
onclick = event => {
  if (!event.target.plan) return;
  if (event.detail) event.preventDefault();
  else planOf(event.target)?.();
};
addEventListener("keydown", event => {
  const { key, target } = event;
  if (key === "Escape" && drag) {
    event.stopPropagation();
    release(false);
  } else if (key === " " && target.plan) {
    event.preventDefault();
    if (event.repeat || press || drag) return;
    held = target.closest("li");
    press = { control: target, action: planOf(target) };
  }
}, true);
onkeyup = ({ key }) => { if (key === " " && press && !press.box) release(true); };

function dropPlace() {
  const row = drag && document.elementFromPoint(drag.x, drag.y)?.closest("li");
  if (!row || row === held) return null;
  const { top, height } = row.getBoundingClientRect(), lower = drag.y > top + height / 2;
  const index = shownRows().filter(each => each !== held).indexOf(row) + lower;
  return index === shownRows().indexOf(held) ? null : { row, index, side: lower ? "after" : "before" };
}
function markDrop() {
  const drop = dropPlace();
  for (const row of list.children) {
    row.classList.toggle("dragged", Boolean(drag) && row === held);
    if (row === drop?.row) row.dataset.drop = drop.side;
    else delete row.dataset.drop;
  }
}
function scrollAtEdge(started, last, now) {
  if (!drag || drag !== started) return;
  const { top, bottom } = list.getBoundingClientRect(), way = (drag.y > bottom - EDGE) - (drag.y < top + EDGE);
  if (way) scrollList(list.scrollTop + way * SCROLL_SPEED * (now - last));
  requestAnimationFrame(time => scrollAtEdge(started, now, time));
}
onmousemove = ({ x, y }) => {
  if (!drag) return;
  Object.assign(drag, { x, y });
  markDrop();
};
list.onscroll = markDrop;

const selectionOf = field => [field.selectionStart, field.selectionEnd, field.selectionDirection];
function fill(row, item) {
  const field = $("text", row);
  row.item = item;
  if (row.base === undefined && field.value !== item.text) {
    const selection = selectionOf(field);
    field.value = item.text;
    if (field === document.activeElement) field.setSelectionRange(...selection);
  }
  if ($("qty", row).textContent !== String(item.qty)) $("qty", row).textContent = item.qty;
  $("done", row).checked = item.done;
  $("less", row).ariaDisabled = item.qty === 1;
  return row;
}
// The rows that could hold the view still, best first.
function anchors() {
  const { scrollTop, clientHeight } = list;
  const inView = shownRows().filter(row => row.offsetTop + row.offsetHeight > scrollTop && row.offsetTop < scrollTop + clientHeight);
  const focused = inView.filter(row => row.contains(document.activeElement));
  return [...focused, ...scrollTop ? inView : []].map(row => ({ row, top: row.offsetTop - scrollTop, moves: row.item.moves, focused: focused.includes(row) }));
}
function arrange(wanted) {
  const before = shownRows(), { activeElement } = document, current = activeElement.closest("li");
  if (wanted.length === before.length && wanted.every((row, index) => row === before[index])) return;
  for (const row of before) if (!wanted.includes(row)) row.remove();
  // A row that is taken out of the document loses the focus, so the others move around it.
  const pinned = wanted.indexOf(current);
  let next = null;
  if (pinned < 0) for (const row of wanted.toReversed()) next = row.isConnected && row.nextSibling === next ? row : list.insertBefore(row, next);
  else {
    current.before(...wanted.slice(0, pinned));
    current.after(...wanted.slice(pinned + 1));
  }
  if (!current || current.isConnected) return;
  const heir = before.slice(before.indexOf(current)).find(row => row.isConnected) ?? wanted.at(-1);
  (heir ? $(activeElement.dataset.testid, heir) : $("new-item")).focus({ preventScroll: true });
}
function render({ own } = {}) {
  const state = known(), changes = pending(state), sought = $("find").value.toLowerCase();
  for (const change of changes) apply(state.all, change);
  const inUse = row => row && (row === held || row.base !== undefined);
  const items = state.all.filter(item => !item.deleted && item.text.toLowerCase().includes(sought) || inUse(rows.get(item.id)));
  const { scrollTop } = list, candidates = own ? [] : anchors();
  rendering = true;
  arrange(items.map(item => fill(rowOf(item.id), item)));
  rendering = false;
  const anchor = candidates.find(({ row, moves, focused }) => row.isConnected && (focused || row.item.moves === moves));
  const top = anchor ? anchor.row.offsetTop - anchor.top : scrollTop;
  if (top !== list.scrollTop) scrollList(top);
  markDrop();
  $("pending").textContent = changes.length;
  $("clear").ariaDisabled = !tickedIds().length;
  $("undo").ariaDisabled = !undoable.length;
}

onpagehide = () => {
  const control = document.activeElement, row = control.closest("li");
  sessionStorage.tab = JSON.stringify({
    find: $("find").value, newItem: $("new-item").value, top: list.scrollTop,
    control: control.dataset.testid, item: row?.item.id, base: row?.base, text: control.value, selection: selectionOf(control),
  });
};
function resume(tab) {
  const row = tab.item && rowOf(tab.item), control = $(tab.control, row);
  $("find").value = tab.find;
  $("new-item").value = tab.newItem;
  if (tab.base !== undefined) {
    row.base = tab.base;
    control.value = tab.text;
  }
  held = row;
  render();
  control?.focus({ preventScroll: true });
  if (control?.type === "text") control.setSelectionRange(...tab.selection);
  scrollList(tab.top);
  held = null;
}
function tick() {
  exchange();
  send();
}
onstorage = () => render();
setInterval(tick, 1000);
if (sessionStorage.tab) resume(JSON.parse(sessionStorage.tab));
render();
tick();
</script>
</html>"""


def new_item(name, text):
    return {"id": name, "text": text, "qty": 1, "done": False, "deleted": False, "moves": 0}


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
            item["moves"] += 1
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
