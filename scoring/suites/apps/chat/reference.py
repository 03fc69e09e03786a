import json
import os
import sqlite3
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

ROOMS = ["general", "random"]
BEYOND_ALL = 2**62
SCHEMA = "CREATE TABLE IF NOT EXISTS message (id INTEGER PRIMARY KEY AUTOINCREMENT, room TEXT, name TEXT, text TEXT)"
IN_ROOM = "SELECT id, name, text FROM message WHERE room = ?"
PAGE = r"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Live team chat</title>
<style>
  * { box-sizing: border-box; }
  [hidden] { display: none !important; }
  body { margin: 0; overflow-wrap: anywhere; }
  h1, h2, p { margin: 0 0 12px; }
  ul, ol { margin: 0; padding: 0; list-style: none; }
  label { display: grid; gap: 4px; font-size: 14px; }
  input, select, textarea, button { min-height: 40px; padding: 8px 12px; border-radius: var(--round); font: inherit; }
  input, select, textarea { width: 100%; min-width: 0; border: 1px solid #858585; background: var(--paper); color: inherit; }
  button { flex: none; border: 0; background: var(--accent); color: var(--paper); font-weight: 600; cursor: pointer; }
  button:disabled { opacity: .4; cursor: default; }
  button.quiet { border: 1px solid; background: none; color: var(--accent); }
  a { color: var(--accent); }
  :focus-visible { outline: 3px solid var(--accent); outline-offset: 2px; }
  [role=alert] { margin: 8px 0; color: var(--alert, #a51d1d); }
  body { --accent: #0b6b58; --paper: #fff; --round: 12px; display: flex; flex-direction: column; height: 100vh; background: #e7f0ec; color: #14261f; font: 16px/1.4 system-ui, sans-serif; }
  header, main, footer { padding: 14px max(12px, 50vw - 380px); }
  header, form { display: flex; flex-wrap: wrap; align-items: center; gap: 10px; }
  header, footer { background: #fff; box-shadow: 0 0 12px #0002; }
  h1 { flex: 1 0 auto; margin: 0; font-size: 24px; }
  [aria-pressed=false] { background: #e7f0ec; color: #0b6b58; }
  [data-testid=unread]:not(:empty) { padding: 1px 8px; border-radius: 10px; background: #b3261e; color: #fff; }
  main { flex: 1; display: flex; flex-direction: column-reverse; overflow: auto; }
  li { width: fit-content; max-width: 85%; margin-top: 12px; padding: 10px 16px; border-radius: 18px 18px 18px 4px; background: #fff; }
  li b { color: #0b6b58; font-size: 14px; }
  li p { margin: 0; white-space: pre-wrap; }
  form { align-items: end; }
  label { flex: 1 1 110px; }
  label + label { flex: 5 1 200px; }
  textarea { resize: none; }
</style>
<header>
  <h1>Crew chat</h1>
  <button data-testid="room" data-room="general"># general <span data-testid="unread"></span></button>
  <button data-testid="room" data-room="random"># random <span data-testid="unread"></span></button>
</header>
<main>
  <div>
    <button data-testid="older" class="quiet" hidden>Show older messages</button>
    <ol></ol>
  </div>
</main>
<footer>
  <form>
    <label>Name <input data-testid="name"></label>
    <label>Message <textarea data-testid="draft" rows="1"></textarea></label>
    <button data-testid="send">Send</button>
  </form>
  <p data-testid="error" role="alert"></p>
</footer>
<template>
  <li data-testid="message"><b data-testid="author"></b><p data-testid="text"></p></li>
</template>
<script>
const find = (name, within = document) => within.querySelector(`[data-testid="${name}"]`);
const get = async path => (await fetch(path)).json();

function copy(name, texts) {
  const item = find(name, document.querySelector("template").content).cloneNode(true);
  for (const [part, text] of Object.entries(texts)) find(part, item).textContent = text;
  return item;
}

async function send(method, path, body = {}) {
  const response = await fetch(path, { method, body: JSON.stringify(body) });
  const result = await response.json();
  find("error").textContent = result.error ?? "";
  return response.ok ? result : null;
}

function onSubmit(form, action) {
  form.onsubmit = event => {
    event.preventDefault();
    action();
  };
}

const buttons = document.querySelectorAll("[data-room]");
const readUpTo = {};
let room = "general";
let from = "";  // The page shows every message from this id on. The server chooses it on entering a room.
let drawn = "";
let queue = Promise.resolve();

function bubble(message) {
  const item = copy("message", { author: message.name });
  find("text", item).textContent = message.text;
  return item;
}

async function refresh(older = "") {
  const other = room === "general" ? "random" : "general";
  const feed = await get(`/api/rooms/${room}/feed?from=${from}&older=${older}&read=${readUpTo[other] ?? ""}`);
  from = feed.from;
  readUpTo[room] = feed.newest;
  readUpTo[other] ??= feed.newest;
  find("older").hidden = !feed.more;
  for (const button of buttons) {
    button.ariaPressed = button.dataset.room === room;
    find("unread", button).textContent = (button.dataset.room === other && feed.unread) || "";
  }
  const content = JSON.stringify(feed.messages);
  if (content !== drawn) document.querySelector("ol").replaceChildren(...feed.messages.map(bubble));
  drawn = content;
}

// One step at a time, so that a slow answer cannot replace a newer one. The next poll makes up for a failure.
const inTurn = step => queue = queue.then(() => step()).catch(() => {});
const poll = () => inTurn(refresh).then(() => setTimeout(poll, 1000));

onSubmit(document.forms[0], () => {
  const message = { name: find("name").value, text: find("draft").value };
  if (!message.text.trim()) return;
  find("draft").value = "";
  inTurn(async () => {
    const sent = await send("POST", `/api/rooms/${room}/messages`, message).catch(() => null);
    if (!sent) find("draft").value ||= message.text;
    await refresh();
  });
});
find("draft").onkeydown = event => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    document.forms[0].requestSubmit();
  }
};
find("older").onclick = () => inTurn(() => refresh("yes"));
for (const button of buttons) {
  button.onclick = () => inTurn(() => {
    [room, from] = [button.dataset.room, ""];
    return refresh();
  });
}
poll();
</script>
</html>"""

db = sqlite3.connect(os.path.join(os.environ["DATA_DIR"], "chat.db"), check_same_thread=False)
db.row_factory = sqlite3.Row
db.executescript(SCHEMA)
lock = threading.Lock()


class Refused(Exception):
    """A status and a message. Whatever the request had changed is rolled back."""


def rows(query, *values):
    return [dict(row) for row in db.execute(query, values)]


def parse(body):
    try:
        return {**json.loads(body)}
    except (ValueError, TypeError):
        raise Refused(400, "Send a JSON object.") from None


def text(value, what, longest):
    if not isinstance(value, str) or not 1 <= len(value.strip()) <= longest:
        raise Refused(400, f"{what} needs 1 to {longest} characters.")
    return value.strip()


def query(request):
    return dict(parse_qsl(urlsplit(request.path).query))


def id_in(options, name):
    value = options.get(name, str(BEYOND_ALL))
    if not value.isdecimal():
        raise Refused(400, "An id is a whole number.")
    return min(int(value), BEYOND_ALL)


def ten_before(room, number):
    return rows(IN_ROOM + " AND id < ? ORDER BY id DESC LIMIT 10", room, number)[::-1]


def feed(room, options):
    """All that a page shows, so that edits and removals need no events of their own."""
    start = id_in(options, "from")
    if "from" not in options or "older" in options:
        start = min((message["id"] for message in ten_before(room, start)), default=0)
    return {
        "from": start,
        "messages": rows(IN_ROOM + " AND id >= ? ORDER BY id", room, start),
        "more": bool(ten_before(room, start)),
        "newest": db.execute("SELECT coalesce(max(id), 0) FROM message").fetchone()[0],
        "unread": len(rows("SELECT id FROM message WHERE room != ? AND id > ?", room, id_in(options, "read"))),
    }


def post(room, data):
    name, words = text(data.get("name"), "A name", 20), text(data.get("text"), "A message", 500)
    return rows("INSERT INTO message VALUES (NULL, ?, ?, ?) RETURNING id, name, text", room, name, words)[0]


def receive(room, body):
    try:
        data = json.loads(body)
        return [post(room, item) for item in data] if isinstance(data, list) else post(room, data)
    except (ValueError, AttributeError):
        raise Refused(400, "Send a JSON object, or an array of them.") from None


def route(request, parts):
    match parts:
        case "GET", "":
            return 200, PAGE
        case "GET", "api", "rooms", room, "feed" if room in ROOMS:
            return 200, feed(room, query(request))
        case "GET", "api", "rooms", room, "messages" if room in ROOMS:
            return 200, ten_before(room, id_in(query(request), "before"))
        case "POST", "api", "rooms", room, "messages" if room in ROOMS:
            return 201, receive(room, request.body)
        case "PATCH", "api", "messages", number:
            words = text(parse(request.body).get("text"), "A message", 500)
            if edited := rows("UPDATE message SET text = ? WHERE id = ? RETURNING id, name, text", words, number):
                return 200, edited[0]
        case "DELETE", "api", "messages", number:
            if db.execute("DELETE FROM message WHERE id = ?", [number]).rowcount:
                return 200, {}
    raise Refused(404, "There is nothing here.")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.reply = {"Content-Type": "application/json", "Cache-Control": "no-store"}
        try:
            with lock, db:
                status, result = route(self, [self.command, *unquote(urlsplit(self.path).path).split("/")[1:]])
        except Refused as refusal:
            status, result = refusal.args[0], {"error": refusal.args[1]}
        if result is PAGE:
            self.reply["Content-Type"] = "text/html; charset=utf-8"
        self.send_response(status)
        for name, value in self.reply.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((result if isinstance(result, str) else json.dumps(result)).encode())

    do_POST = do_PATCH = do_DELETE = do_GET


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
