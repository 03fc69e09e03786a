"""Private notes: a JSON API and a page that draws itself once it knows who is signed in."""

import hashlib
import json
import os
import re
import secrets
import sqlite3
import threading
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

LOCK = threading.Lock()
DB = sqlite3.connect(os.environ["DATA_DIR"] + "/notes.db", check_same_thread=False)
DB.row_factory = lambda cursor, row: dict(sqlite3.Row(cursor, row))
DB.executescript("""
create table if not exists person (name text primary key collate nocase, salt, hash);
create table if not exists session (token primary key, name);
create table if not exists note (id integer primary key autoincrement, text, owner);
create table if not exists reader (note, name, primary key (note, name));
""")
READABLE = "select * from note where (owner = ?1 or id in (select note from reader where name = ?1))"
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Notes</title>
<style>body { font: 17px sans-serif; max-width: 36em; margin: 3em auto } article { padding: 24px 0 }</style>
<main><h1>Notes</h1><div id="view"></div><p id="error" data-testid="error" role="alert"></p></main>
<script>
const safe = text => new Option(text).innerHTML;
async function call(method, path, form) {
  const body = form && JSON.stringify(Object.fromEntries(new FormData(form)));
  const response = await fetch("/api/" + path, {method, body});
  error.textContent = response.ok ? "" : (await response.json()).error;
  if (response.ok) draw();
}
async function draw() {
  const {name} = await (await fetch("/api/me")).json();
  if (!name) return view.innerHTML = `<form><label>Name <input name="name" data-testid="name"></label>
    <label>Password <input name="password" type="password" data-testid="password"></label>
    <button value="login" data-testid="sign-in">Sign in</button>
    <button value="register" data-testid="register">Register</button></form>`;
  const notes = await (await fetch("/api/notes")).json();
  view.innerHTML = `<p><b data-testid="user">${name}</b>
    <button data-testid="sign-out" onclick="call('POST', 'logout')">Sign out</button></p>
    <form><textarea name="text" data-testid="new-note" aria-label="New note"></textarea>
    <button value="notes" data-testid="add">Add</button></form>` + notes.map(note => `<article data-testid="note">
    <p data-testid="note-text">${safe(note.text)}</p><small data-testid="note-owner">By ${note.owner}</small>
    <button data-testid="delete" ${note.owner === name ? "" : "disabled"}
      onclick="call('DELETE', 'notes/${note.id}')">Delete</button></article>`).join("");
}
onsubmit = event => { event.preventDefault(); call("POST", event.submitter.value, event.target); };
draw();
</script>"""


class Refused(Exception):
    """Carries a status and a message."""


def require(condition, status, message):
    if not condition:
        raise Refused(status, message)
    return condition


def one(sql, *values):
    return DB.execute(sql, values).fetchone()


def digest(password, salt):
    return hashlib.scrypt(password.encode(), salt=salt, n=2**14, r=8, p=1)


def credentials(password):
    require(len(password) >= 8, 400, "A password has 8 characters or more.")
    salt = secrets.token_bytes(16)
    return salt, digest(password, salt)


def authenticate(name, password):
    person = one("select * from person where name = ?", name)
    return person and secrets.compare_digest(person["hash"], digest(password, person["salt"])) and person["name"]


class Handler(BaseHTTPRequestHandler):
    def field(self, name):
        try:
            value = json.loads(self.body)[name]
        except (ValueError, KeyError, TypeError):
            value = None
        require(isinstance(value, str), 400, f"The {name} is missing.")
        return value

    def text(self):
        text = self.field("text").strip()
        require(0 < len(text) <= 500, 400, "A note has 1 to 500 characters.")
        return text

    def enter(self, registering):
        name, password = self.field("name"), self.field("password")
        if registering:
            require(re.fullmatch("[A-Za-z0-9]{3,20}", name), 400, "A name has 3 to 20 letters or digits.")
            secret = credentials(password)
            require(not one("select 1 from person where name = ?", name), 409, "That name is taken.")
            one("insert into person values (?, ?, ?)", name, *secret)
        else:
            name = require(authenticate(name, password), 401, "Wrong name or password.")
        self.new_token = secrets.token_hex(24)
        one("insert into session values (?, ?)", self.new_token, name)
        return 201 if registering else 200, {"name": name}

    def note(self, user, key, reader):
        note = require(one(READABLE + " and id = ?2", user, key), 404, "Not found.")
        require(self.command == "GET" or note["owner"] == user, 403, "That note is not yours.")
        if reader:
            name = require(one("select name from person where name = ?", reader), 400, "Unknown name.")["name"]
            if self.command == "PUT":
                one("replace into reader values (?, ?)", note["id"], name)
            elif self.command == "DELETE":
                one("delete from reader where note = ? and name = ?", note["id"], name)
        elif self.command == "PUT":
            note["text"] = self.text()
            one("update note set text = ? where id = ?", note["text"], key)
        elif self.command == "DELETE":
            one("delete from note where id = ?", key)
        return note

    def route(self, url):
        if url.path == "/":
            return 200, PAGE
        if url.path in ("/api/register", "/api/login"):
            return self.enter(url.path == "/api/register")
        cookie = SimpleCookie(self.headers.get("Cookie", "")).get("session")
        token = cookie and cookie.value
        user = require(one("select name from session where token = ?", token), 401, "Sign in first.")["name"]
        match self.command, *url.path.split("/")[2:]:
            case "GET", "me":
                pass
            case "POST", "logout":
                one("delete from session where token = ?", token)
            case "POST", "password":
                require(authenticate(user, self.field("old")), 403, "Wrong password.")
                one("update person set salt = ?, hash = ? where name = ?", *credentials(self.field("new")), user)
                one("delete from session where name = ? and token != ?", user, token)
            case "GET", "notes":
                wanted = dict(parse_qsl(url.query)).get("q", "").casefold()
                notes = DB.execute(READABLE + " order by id desc", [user])
                return 200, [note for note in notes if wanted in note["text"].casefold()]
            case "POST", "notes":
                return 201, one("insert into note values (null, ?, ?) returning *", self.text(), user)
            case _, "notes", key:
                return 200, self.note(user, key, None)
            case _, "notes", key, "readers", reader:
                return 200, self.note(user, key, reader)
            case _:
                raise Refused(404, "Not found.")
        return 200, {"name": user}

    def answer(self):
        self.body, self.new_token = self.rfile.read(int(self.headers.get("Content-Length", 0))), None
        try:
            with LOCK, DB:
                status, content = self.route(urlsplit(self.path))
        except Refused as refusal:
            status, content = refusal.args[0], {"error": refusal.args[1]}
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if content is PAGE else "application/json")
        if self.new_token:
            self.send_header("Set-Cookie", f"session={self.new_token}; HttpOnly; SameSite=Strict; Path=/")
        self.end_headers()
        self.wfile.write((content if content is PAGE else json.dumps(content)).encode())

    do_GET = do_POST = do_PUT = do_DELETE = answer


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
