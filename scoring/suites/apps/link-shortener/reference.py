import json
import os
import re
import secrets
import sqlite3
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

SCHEMA = """CREATE TABLE IF NOT EXISTS link (
    code TEXT UNIQUE COLLATE NOCASE, url TEXT, "limit" INTEGER, plain INTEGER,
    visits INTEGER DEFAULT 0, deleted INTEGER DEFAULT 0)"""
LISTED = 'SELECT code, url, visits, "limit" FROM link WHERE NOT deleted'
PAGE = r"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Link shortener</title>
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
  body { --accent: #c6f24e; --paper: #14161c; --round: 10px; --alert: #ff9d8f; background: #14161c; color: #eef0f4; font: 16px/1.4 system-ui, sans-serif; }
  main { max-width: 860px; margin: auto; padding: 9vh 16px; }
  h1 { margin-bottom: 24px; font-size: clamp(32px, 7vw, 56px); letter-spacing: -.03em; }
  form, li { display: flex; flex-wrap: wrap; gap: 12px 16px; padding: 18px; border-radius: 14px; background: #21242e; }
  form { align-items: end; }
  label { flex: 1 1 120px; }
  label:first-child { flex: 4 1 260px; }
  li { align-items: center; margin-top: 12px; }
  li div { flex: 1 1 260px; }
  li a { font: 600 21px/1.5 ui-monospace, monospace; }
  li p { margin: 0; color: #b0b6c4; }
</style>
<main>
  <h1>Long story, short link.</h1>
  <form>
    <label>Destination <input data-testid="url" inputmode="url"></label>
    <label>Alias (optional) <input data-testid="alias"></label>
    <label>Limit (optional) <input data-testid="limit" type="number" min="1"></label>
    <button data-testid="shorten">Shorten</button>
  </form>
  <p data-testid="error" role="alert"></p>
  <ul></ul>
</main>
<template>
  <li data-testid="link">
    <div><a data-testid="short"></a><p data-testid="destination"></p></div>
    <b data-testid="visits"></b>
    <button data-testid="delete" class="quiet">Delete</button>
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

function row({ code, url, visits, limit }) {
  const count = `${visits}${limit ? ` of ${limit}` : ""} ${(limit ?? visits) === 1 ? "visit" : "visits"}`;
  const item = copy("link", { short: `/s/${code}`, destination: url, visits: count });
  find("short", item).href = `/s/${code}`;
  find("delete", item).onclick = () => send("DELETE", `/api/links/${code}`).then(refresh);
  return item;
}

async function refresh() {
  const links = await get("/api/links");
  document.querySelector("ul").replaceChildren(...links.map(row));
}

onSubmit(document.forms[0], async () => {
  const link = { url: find("url").value, alias: find("alias").value || null, limit: Number(find("limit").value) || null };
  if (await send("POST", "/api/links", link)) document.forms[0].reset();
  await refresh();
});
refresh();
</script>
</html>"""

db = sqlite3.connect(os.path.join(os.environ["DATA_DIR"], "link-shortener.db"), check_same_thread=False)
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


def whole(value, low, high, message):
    if type(value) is not int or not low <= value <= high:
        raise Refused(400, message)
    return value


def is_web_address(url):
    try:
        return re.fullmatch(r"(?i:https?)://[!-~]+", url) and urlsplit(url).hostname
    except ValueError:
        return False


def link_at(code):
    return db.execute("SELECT * FROM link WHERE code = ?", [code]).fetchone()


def free_code():
    while link_at(code := secrets.token_hex(3)):
        pass
    return code


def shorten(data):
    url, alias, limit = text(data.get("url"), "A destination", 2000), data.get("alias"), data.get("limit")
    if not is_web_address(url):
        raise Refused(400, "Give a whole web address, such as https://example.com/page.")
    if limit is not None:
        whole(limit, 1, 1_000_000, "A limit is a whole number from 1 to 1,000,000.")
    if alias is not None and not (isinstance(alias, str) and re.fullmatch(r"[A-Za-z0-9_-]{3,20}", alias)):
        raise Refused(400, "An alias has 3 to 20 letters, digits, hyphens or underscores.")
    if alias and link_at(alias):
        raise Refused(409, "That alias has been used already.")
    plain = alias is None and limit is None
    if plain and (existing := rows(LISTED + " AND plain AND url = ?", url)):
        return 200, existing[0]
    code = alias or free_code()
    db.execute('INSERT INTO link (code, url, "limit", plain) VALUES (?, ?, ?, ?)', [code, url, limit, plain])
    return 201, {"code": code, "url": url, "visits": 0, "limit": limit}


def follow(request, link):
    if link["deleted"] or link["visits"] == link["limit"]:
        raise Refused(410, "This link is no longer available.")
    request.reply["Location"] = link["url"]
    if request.command == "GET":
        db.execute("UPDATE link SET visits = visits + 1 WHERE code = ?", [link["code"]])
    return 302, {}


def route(request, parts):
    match parts:
        case "GET", "":
            return 200, PAGE
        case "GET" | "HEAD", "s", code if link := link_at(code):
            return follow(request, link)
        case "GET", "api", "links":
            return 200, rows(LISTED + " ORDER BY rowid DESC")
        case "POST", "api", "links":
            return shorten(parse(request.body))
        case "DELETE", "api", "links", code if rows(LISTED + " AND code = ?", code):
            db.execute("UPDATE link SET deleted = 1 WHERE code = ?", [code])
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
        if self.command != "HEAD":
            self.wfile.write((result if isinstance(result, str) else json.dumps(result)).encode())

    do_POST = do_DELETE = do_HEAD = do_GET


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
