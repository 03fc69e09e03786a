"""A chat whose page polls for the whole of both rooms and redraws itself."""

import json
import os
import re
import sqlite3
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

ROOMS = ("general", "random")
LOCK = threading.Lock()
DB = sqlite3.connect(os.environ["DATA_DIR"] + "/chat.db", check_same_thread=False)
DB.row_factory = lambda cursor, row: dict(sqlite3.Row(cursor, row))
DB.execute("create table if not exists message (id integer primary key autoincrement, room, name, text)")
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Crew chat</title>
<style>body { font: 16px sans-serif; max-width: 40em; margin: 2em auto; background: #1a1d21; color: #eee }
#log { height: 380px; overflow: auto } #log p { white-space: pre-wrap; margin: 4px 0 18px }</style>
<main><h1>Crew chat</h1><nav id="rooms">
<button data-testid="room" data-room="general">general <b data-testid="unread"></b></button>
<button data-testid="room" data-room="random">random <b data-testid="unread"></b></button></nav>
<div id="log" tabindex="0"><button id="older" data-testid="older" hidden>Older</button><div id="list"></div></div>
<form id="form"><input id="who" data-testid="name" aria-label="Name" maxlength="20" required>
<textarea id="draft" data-testid="draft" aria-label="Message"></textarea>
<button data-testid="send">Send</button></form></main>
<script>
let all, seen, room = "general", from, queue = Promise.resolve();
const latest = name => all[name].at(-1)?.id ?? 0, safe = text => new Option(text).innerHTML;
const before = id => all[room].filter(message => message.id < id);
function draw() {
  const html = all[room].filter(message => message.id >= from).map(message => `<div data-testid="message">
    <b data-testid="author">${safe(message.name)}</b><p data-testid="text">${safe(message.text)}</p></div>`).join("");
  const atEnd = log.scrollTop + log.clientHeight >= log.scrollHeight - 5;
  older.hidden = !before(from).length;
  if (list.innerHTML !== html) list.innerHTML = html;
  if (atEnd) log.scrollTop = log.scrollHeight;
  seen[room] = Math.max(seen[room], latest(room));
  for (const button of rooms.children) {
    const name = button.dataset.room;
    button.ariaPressed = name === room;
    button.lastChild.textContent = all[name].filter(message => message.id > seen[name]).length || "";
  }
}
function page(id) { from = before(id).at(-10)?.id ?? 0; draw(); }
async function poll() {
  all = await (await fetch("/everything")).json();
  if (seen) return draw();
  seen = {general: latest("general"), random: latest("random")};
  page(Infinity);
}
const enqueue = job => queue = queue.then(job).catch(() => {});
for (const button of rooms.children) button.onclick = () => {
  enqueue(async () => { await poll(); room = button.dataset.room; page(Infinity); });
};
older.onclick = () => page(from);
draft.onkeydown = event => {
  if (event.key === "Enter" && !event.shiftKey) { event.preventDefault(); form.requestSubmit(); }
};
form.onsubmit = event => {
  event.preventDefault();
  if (!who.value.trim() || !draft.value.trim()) return;
  const text = draft.value, body = JSON.stringify({name: who.value, text});
  draft.value = "";
  enqueue(async () => {
    const response = await fetch(`/api/rooms/${room}/messages`, {method: "POST", body}).catch(() => ({}));
    if (!response.ok) draft.value ||= text;
    await poll();
  });
};
enqueue(poll);
setInterval(() => enqueue(poll), 1000);
</script>"""


def field(body, name, limit):
    value = body[name]
    if not isinstance(value, str) or not 0 < len(value.strip()) <= limit:
        raise ValueError(name)
    return value.strip()


def select(where, *values):
    return DB.execute(f"select id, name, text from message where {where} order by id", values).fetchall()


def route(method, url, body):
    if url.path == "/":
        return 200, PAGE
    if url.path == "/everything":
        return 200, {room: select("room = ?", room) for room in ROOMS}
    if match := re.fullmatch(r"/api/rooms/(general|random)/messages", url.path):
        if method == "GET":
            before = int(dict(parse_qsl(url.query)).get("before", 2**62))
            return 200, select("room = ? and id < ?", match[1], before)[-10:]
        sent = json.loads(body)
        many = isinstance(sent, list)
        rows = [[match[1], field(one, "name", 20), field(one, "text", 500)] for one in (sent if many else [sent])]
        insert = "insert into message values (null, ?, ?, ?) returning id, name, text"
        made = [DB.execute(insert, row).fetchone() for row in rows]
        return 201, made if many else made[0]
    if (match := re.fullmatch(r"/api/messages/(\d+)", url.path)) and select("id = ?", match[1]):
        if method == "DELETE":
            DB.execute("delete from message where id = ?", [match[1]])
            return 200, {}
        DB.execute("update message set text = ? where id = ?", [field(json.loads(body), "text", 500), match[1]])
        return 200, select("id = ?", match[1])[0]
    return 404, {"error": "Not found"}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            with LOCK, DB:
                status, content = route(self.command, urlsplit(self.path), body)
        except (ValueError, KeyError, TypeError):
            status, content = 400, {"error": "Invalid input"}
        data = (content if content is PAGE else json.dumps(content)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if content is PAGE else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PATCH = do_DELETE = answer


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
