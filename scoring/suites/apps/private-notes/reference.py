import hashlib
import hmac
import json
import os
import re
import secrets
import sqlite3
import threading
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

SCHEMA = """
CREATE TABLE IF NOT EXISTS account (name TEXT PRIMARY KEY COLLATE NOCASE, salt BLOB, digest BLOB);
CREATE TABLE IF NOT EXISTS session (token TEXT PRIMARY KEY, name TEXT);
CREATE TABLE IF NOT EXISTS note (id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT, owner TEXT);
CREATE TABLE IF NOT EXISTS reader (note INTEGER, name TEXT, PRIMARY KEY (note, name));
"""
READABLE = "SELECT * FROM note WHERE owner = ? OR id IN (SELECT note FROM reader WHERE name = ?) ORDER BY id DESC"
PAGE = r"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Private notes</title>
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
  body { --accent: #6b3f1d; --paper: #fffdf6; --round: 3px; background: #efe4cf; color: #33261a; font: 18px/1.5 Georgia, serif; }
  main { max-width: 900px; margin: auto; padding: 8vh 16px; }
  h1 { font-size: 40px; font-style: italic; }
  #door { display: grid; gap: 14px; max-width: 340px; }
  header, #compose, footer { display: flex; align-items: center; justify-content: space-between; gap: 12px; }
  #compose { align-items: end; margin: 16px 0 32px; }
  #compose label { flex: 1; }
  ul { display: grid; grid-template-columns: repeat(auto-fill, minmax(240px, 1fr)); gap: 24px; }
  li { display: grid; align-content: space-between; min-height: 210px; padding: 20px; background: #fff3b8; box-shadow: 0 6px 14px #0002; }
  li.shared { background: #dcecd9; }
  li p { white-space: pre-wrap; }
  footer { font-size: 15px; }
</style>
<main>
  <h1>Private notes</h1>
  <p data-testid="error" role="alert"></p>
  <form id="door" hidden>
    <label>Name <input data-testid="name" autocomplete="username"></label>
    <label>Password <input data-testid="password" type="password"></label>
    <button data-testid="sign-in">Sign in</button>
    <button data-testid="register" type="button" class="quiet">Register</button>
  </form>
  <section hidden>
    <header>
      <span>Signed in as <b data-testid="user"></b></span>
      <button data-testid="sign-out" class="quiet">Sign out</button>
    </header>
    <form id="compose">
      <label>New note <textarea data-testid="new-note"></textarea></label>
      <button data-testid="add">Add</button>
    </form>
    <ul></ul>
  </section>
</main>
<template>
  <li data-testid="note">
    <p data-testid="note-text"></p>
    <footer><i data-testid="note-owner"></i><button data-testid="delete" class="quiet">Delete</button></footer>
  </li>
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

const { door, compose } = document.forms;

function card(note, user) {
  const mine = note.owner === user;
  const item = copy("note", { "note-text": note.text, "note-owner": mine ? "" : `Shared by ${note.owner}` });
  item.classList.toggle("shared", !mine);
  find("delete", item).hidden = !mine;
  find("delete", item).onclick = () => send("DELETE", `/api/notes/${note.id}`).then(refresh);
  return item;
}

async function refresh() {
  const { user, notes = [] } = await get("/api/me");
  door.hidden = Boolean(user);
  document.querySelector("section").hidden = !user;
  find("user").textContent = user ?? "";
  document.querySelector("ul").replaceChildren(...notes.map(note => card(note, user)));
}

async function enter(path) {
  if (!await send("POST", path, { name: find("name").value, password: find("password").value })) return;
  door.reset();
  compose.reset();
  await refresh();
}

onSubmit(door, () => enter("/api/login"));
onSubmit(compose, async () => {
  if (await send("POST", "/api/notes", { text: find("new-note").value })) compose.reset();
  await refresh();
});
find("register").onclick = () => enter("/api/register");
find("sign-out").onclick = () => send("POST", "/api/logout").then(refresh);
refresh();
</script>
</html>"""

db = sqlite3.connect(os.path.join(os.environ["DATA_DIR"], "private-notes.db"), check_same_thread=False)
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


def cookie(request, name):
    jar = SimpleCookie(request.headers.get("Cookie", ""))
    return jar[name].value if name in jar else ""


def account_of(name):
    return db.execute("SELECT * FROM account WHERE name = ?", [str(name)]).fetchone()


def digest(password, salt):
    return hashlib.scrypt(str(password).encode(), salt=salt, n=2**13, r=8, p=1)


def knows_password(account, password):
    return account and hmac.compare_digest(account["digest"], digest(password, account["salt"]))


def set_password(name, password):
    if not isinstance(password, str) or len(password) < 8:
        raise Refused(400, "A password needs at least 8 characters.")
    salt = secrets.token_bytes(16)
    db.execute("REPLACE INTO account VALUES (?, ?, ?)", [name, salt, digest(password, salt)])


def register(data):
    name = data.get("name")
    if not isinstance(name, str) or not re.fullmatch("[A-Za-z0-9]{3,20}", name):
        raise Refused(400, "A name has 3 to 20 letters or digits.")
    if account_of(name):
        raise Refused(409, "That name is taken.")
    set_password(name, data.get("password"))
    return name


def identify(data):
    account = account_of(data.get("name", ""))
    if not knows_password(account, data.get("password")):
        raise Refused(401, "The name or the password is wrong.")
    return account["name"]


def start_session(request, name):
    token = secrets.token_hex(24)
    db.execute("INSERT INTO session VALUES (?, ?)", [token, name])
    request.reply["Set-Cookie"] = f"session={token}; Path=/; HttpOnly; SameSite=Lax"
    return {"user": name}


def readable(user, search=""):
    return [note for note in rows(READABLE, user, user) if search.casefold() in note["text"].casefold()]


def note_for(user, number):
    for note in readable(user):
        if str(note["id"]) == number:
            return note
    raise Refused(404, "There is no such note.")


def change_note(request, user, note, action):
    if note["owner"] != user:
        raise Refused(403, "Only its owner can change this note.")
    match action:
        case ["PUT"]:
            note["text"] = text(parse(request.body).get("text"), "A note", 500)
            db.execute("UPDATE note SET text = :text WHERE id = :id", note)
        case ["DELETE"]:
            db.execute("DELETE FROM note WHERE id = :id", note)
        case "PUT", "readers", name if reader := account_of(name):
            db.execute("REPLACE INTO reader VALUES (?, ?)", [note["id"], reader["name"]])
        case "DELETE", "readers", name if reader := account_of(name):
            db.execute("DELETE FROM reader WHERE note = ? AND name = ?", [note["id"], reader["name"]])
        case _:
            raise Refused(400, "There is no such person or action.")
    return note


def route(request, parts):
    token = cookie(request, "session")
    user = db.execute("SELECT max(name) FROM session WHERE token = ?", [token]).fetchone()[0]
    match parts:
        case "GET", "":
            return 200, PAGE
        case "POST", "api", "register":
            return 201, start_session(request, register(parse(request.body)))
        case "POST", "api", "login":
            return 200, start_session(request, identify(parse(request.body)))
        case _ if user is None:
            raise Refused(401, "Please sign in.")
        case "POST", "api", "logout":
            db.execute("DELETE FROM session WHERE token = ?", [token])
            return 200, {}
        case "POST", "api", "password":
            data = parse(request.body)
            if not knows_password(account_of(user), data.get("old")):
                raise Refused(403, "The old password is wrong.")
            set_password(user, data.get("new"))
            db.execute("DELETE FROM session WHERE name = ? AND token != ?", [user, token])
            return 200, {}
        case "GET", "api", "me":
            return 200, {"user": user, "notes": readable(user)}
        case "GET", "api", "notes":
            return 200, readable(user, query(request).get("q", ""))
        case "POST", "api", "notes":
            words = text(parse(request.body).get("text"), "A note", 500)
            return 201, rows("INSERT INTO note (text, owner) VALUES (?, ?) RETURNING *", words, user)[0]
        case "GET", "api", "notes", number:
            return 200, note_for(user, number)
        case method, "api", "notes", number, *rest:
            return 200, change_note(request, user, note_for(user, number), [method, *rest])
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

    do_POST = do_PUT = do_DELETE = do_GET


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
