import json
import os
import re
import sqlite3
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SCHEMA = """CREATE TABLE IF NOT EXISTS todo (
    id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL, done INTEGER DEFAULT 0, position INTEGER NOT NULL)"""
NEIGHBOUR = {
    "up": "SELECT id, position FROM todo WHERE position < ? ORDER BY position DESC",
    "down": "SELECT id, position FROM todo WHERE position > ? ORDER BY position",
}
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Household list</title>
<style>
  * { box-sizing: border-box; }
  body { margin: 0; padding: 10vh 12px; background: #f3f1e8; color: #26291f; font: 17px/1.4 system-ui, sans-serif; }
  main { max-width: 560px; margin: auto; padding: 24px; background: #fff; border-radius: 14px; box-shadow: 0 8px 30px #0002; }
  h1, p { margin: 0 0 12px; }
  form, li, label { display: flex; align-items: center; gap: 8px; }
  form input { flex: 1; min-width: 0; padding: 10px; border: 1px solid #7d8370; border-radius: 8px; font: inherit; }
  button { min-width: 36px; height: 36px; border: 0; border-radius: 8px; background: #ecefe3; font: inherit; cursor: pointer; }
  form button { height: 44px; padding: 0 18px; background: #3d6b35; color: #fff; }
  ul { margin: 8px 0 0; padding: 0; }
  li { padding: 10px 0; border-top: 1px solid #e4e4da; }
  label { flex: 1; overflow-wrap: anywhere; }
  label input { flex: none; width: 24px; height: 24px; accent-color: #3d6b35; }
  :checked + span { color: #666b5c; text-decoration: line-through; }
  [role=alert] { margin-top: 8px; color: #a32a15; }
</style>
<main>
  <h1>Household list</h1>
  <p data-testid="remaining" aria-live="polite"></p>
  <form>
    <input data-testid="new-title" aria-label="New item" placeholder="What needs doing?" autocomplete="off">
    <button data-testid="add">Add</button>
  </form>
  <p data-testid="error" role="alert"></p>
  <ul></ul>
</main>
<template>
  <li data-testid="todo">
    <label><input type="checkbox" data-testid="done"><span data-testid="title"></span></label>
    <button data-testid="up" aria-label="Move up">↑</button>
    <button data-testid="down" aria-label="Move down">↓</button>
    <button data-testid="delete" aria-label="Delete">×</button>
  </li>
</template>
<script>
const find = (name, within = document) => within.querySelector(`[data-testid="${name}"]`);

function row(todo) {
  const item = document.querySelector("template").content.firstElementChild.cloneNode(true);
  const part = name => find(name, item);
  const act = async (action, name) => {
    await send(`/api/todos/${todo.id}/${action}`, {});
    document.querySelector(`#todo-${todo.id} [data-testid="${name}"]`)?.focus();
  };
  item.id = `todo-${todo.id}`;
  part("title").textContent = todo.title;
  part("done").checked = todo.done;
  part("done").onchange = event => act(event.target.checked ? "tick" : "untick", "done");
  for (const name of ["up", "down", "delete"]) part(name).onclick = () => act(name, name);
  return item;
}

async function refresh() {
  const todos = await (await fetch("/api/todos")).json();
  document.querySelector("ul").replaceChildren(...todos.map(row));
  find("remaining").textContent = `${todos.filter(todo => !todo.done).length} left to do`;
}

async function send(path, body) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(body) });
  find("error").textContent = (await response.json()).error ?? "";
  await refresh();
  return response.ok;
}

document.querySelector("form").onsubmit = async event => {
  event.preventDefault();
  if (await send("/api/todos", { title: find("new-title").value })) find("new-title").value = "";
};
refresh();
</script>
</html>"""

db = sqlite3.connect(os.path.join(os.environ["DATA_DIR"], "todos.db"), check_same_thread=False)
db.execute(SCHEMA)
lock = threading.Lock()


def todos():
    rows = db.execute("SELECT id, title, done FROM todo ORDER BY position")
    return [{"id": number, "title": title, "done": bool(done)} for number, title, done in rows]


def add(body):
    try:
        title = json.loads(body)["title"].strip()
    except (ValueError, LookupError, TypeError, AttributeError):
        title = ""
    if not 1 <= len(title) <= 80:
        return 400, {"error": "A title needs 1 to 80 characters."}
    cursor = db.execute(
        "INSERT INTO todo (title, position) SELECT ?, coalesce(max(position), 0) + 1 FROM todo", [title]
    )
    return 201, {"id": cursor.lastrowid, "title": title, "done": False}


def change(number, action):
    row = db.execute("SELECT position FROM todo WHERE id = ?", [number]).fetchone()
    if row is None:
        return 404, {"error": "Someone has deleted that item."}
    if action == "delete":
        db.execute("DELETE FROM todo WHERE id = ?", [number])
    elif action in ("tick", "untick"):
        db.execute("UPDATE todo SET done = ? WHERE id = ?", [action == "tick", number])
    elif other := db.execute(NEIGHBOUR[action], row).fetchone():
        db.executemany("UPDATE todo SET position = ? WHERE id = ?", [(other[1], number), (row[0], other[0])])
    return 200, {}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/":
            return self.answer(200, PAGE, "text/html")
        with lock:
            status, result = (200, todos()) if self.path == "/api/todos" else (404, {})
        self.answer(status, json.dumps(result))

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        match = re.fullmatch(r"/api/todos/(\d+)/(tick|untick|up|down|delete)", self.path)
        with lock, db:
            if self.path == "/api/todos":
                status, result = add(body)
            else:
                status, result = change(*match.groups()) if match else (404, {})
        self.answer(status, json.dumps(result))

    def answer(self, status, text, kind="application/json"):
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
