import json
import os
import re
import sqlite3
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

SCHEMA = "CREATE TABLE IF NOT EXISTS revision (page TEXT, revision INTEGER, text TEXT)"
CONFLICT = "Someone else has changed this page. Their text is above; save again to replace it with yours."
PAGE = r"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Team wiki</title>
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
  body { --accent: #1a4fa0; --paper: #fff; --round: 2px; display: flex; flex-wrap: wrap; min-height: 100vh; color: #1d2025; font: 16px/1.5 system-ui, sans-serif; }
  main { flex: 4 1 480px; padding: 48px clamp(16px, 6vw, 90px); }
  h1 { border-bottom: 1px solid #b9bec7; font: 44px/1.4 Georgia, serif; }
  h2 { margin-top: 28px; font-size: 15px; }
  article { min-height: 160px; margin-bottom: 24px; font: 20px/1.6 Georgia, serif; white-space: pre-wrap; }
  [data-missing=true] { color: #b02a2a; text-decoration-style: dashed; }
  textarea { font: 15px/1.5 ui-monospace, monospace; }
  aside { flex: 1 1 240px; padding: 48px 24px; background: #f1f3f6; }
  aside a { display: block; padding: 2px 0; }
  li { display: flex; align-items: center; justify-content: space-between; min-height: 52px; border-top: 1px solid #d3d7de; }
</style>
<main>
  <h1></h1>
  <article data-testid="content"></article>
  <form>
    <label>Edit this page <textarea data-testid="editor" rows="8"></textarea></label>
    <p data-testid="error" role="alert"></p>
    <button data-testid="save">Save</button>
  </form>
</main>
<aside>
  <a href="/">Team wiki</a>
  <h2>Linked from</h2>
  <nav></nav>
  <h2>History</h2>
  <ol></ol>
</aside>
<template>
  <a data-testid="wiki-link"></a>
  <a data-testid="backlink"></a>
  <li data-testid="revision"><span data-testid="label"></span><button data-testid="revert" class="quiet">Revert</button></li>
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

const name = location.pathname.split("/")[2] ?? "Home";
let base = 0;

function link(kind, page, pages) {
  const anchor = Object.assign(copy(kind, {}), { href: `/wiki/${page}`, textContent: page });
  anchor.dataset.missing = !pages.includes(page);
  return anchor;
}

function entry({ revision, text }) {
  const item = copy("revision", { label: `Revision ${revision}` });
  item.dataset.revision = revision;
  find("revert", item).hidden = revision === base;
  find("revert", item).onclick = () => save(text);
  return item;
}

async function refresh(replaceDraft) {
  const { history, pages, backlinks } = await get(`/api/pages/${name}/view`);
  const text = history[0]?.text ?? "";
  base = history.length;
  // Splitting on a group puts the names at the odd places.
  const pieces = text.split(/\[\[([A-Za-z0-9-]{1,40})\]\]/);
  find("content").replaceChildren(...pieces.map((piece, index) => index % 2 ? link("wiki-link", piece, pages) : piece));
  document.querySelector("nav").replaceChildren(...backlinks.map(page => link("backlink", page, pages)));
  document.querySelector("ol").replaceChildren(...history.map(entry));
  if (replaceDraft) find("editor").value = text;
}

async function save(text) {
  const saved = await send("PUT", `/api/pages/${name}`, { text, base });
  await refresh(Boolean(saved));
}

onSubmit(document.forms[0], () => {
  if (find("editor").value.trim()) save(find("editor").value);
  else find("error").textContent = "A page needs some text.";
});
document.querySelector("h1").textContent = name;
refresh(true);
</script>
</html>"""

db = sqlite3.connect(os.path.join(os.environ["DATA_DIR"], "wiki.db"), check_same_thread=False)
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


def whole(value, low, high, message):
    if type(value) is not int or not low <= value <= high:
        raise Refused(400, message)
    return value


def query(request):
    return dict(parse_qsl(urlsplit(request.path).query))


def history(page):
    if not re.fullmatch("[A-Za-z0-9-]{1,40}", page):
        raise Refused(400, "A name has 1 to 40 letters, digits or hyphens.")
    return rows("SELECT revision, text FROM revision WHERE page = ? ORDER BY revision DESC", page)


def merge(*texts):
    """Combine the base, our text and theirs, line by line."""
    versions = [version.split("\n") for version in texts]
    if len(set(map(len, versions))) > 1:
        raise Refused(409, CONFLICT)
    merged = []
    for old, ours, theirs in zip(*versions, strict=True):
        if len({old, ours, theirs}) == 3:
            raise Refused(409, CONFLICT)
        merged.append(theirs if ours == old else ours)
    return "\n".join(merged)


def save(page, data):
    revisions, content = history(page), data.get("text")
    base = whole(data.get("base"), 0, len(revisions), "The page never had that revision.")
    if not isinstance(content, str) or not content.strip():
        raise Refused(400, "A page needs some text.")
    content = content.replace("\r\n", "\n")
    current = revisions[0] if revisions else {"revision": 0, "text": ""}
    if base != current["revision"]:
        if base == 0:
            raise Refused(409, CONFLICT)
        content = merge(revisions[-base]["text"], content, current["text"])
    if content == current["text"]:
        return current
    number = current["revision"] + 1
    db.execute("INSERT INTO revision VALUES (?, ?, ?)", [page, number, content])
    return {"revision": number, "text": content}


def view(page):
    latest = rows("SELECT page, text, max(revision) FROM revision GROUP BY page")
    backlinks = [other["page"] for other in latest if f"[[{page}]]" in other["text"] and other["page"] != page]
    return {"history": history(page), "pages": [other["page"] for other in latest], "backlinks": backlinks}


def route(request, parts):
    match parts:
        case ("GET", "") | ("GET", "wiki", _):
            return 200, PAGE
        case "GET", "api", "pages", page:
            for revision in history(page):
                if query(request).get("revision") in (None, str(revision["revision"])):
                    return 200, revision
        case "GET", "api", "pages", page, "view":
            return 200, view(page)
        case "PUT", "api", "pages", page:
            return 200, save(page, parse(request.body))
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

    do_PUT = do_GET


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
