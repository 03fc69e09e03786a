import json
import os
import secrets
import sqlite3
import threading
from collections import Counter
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

SCHEMA = """
CREATE TABLE IF NOT EXISTS poll (id TEXT PRIMARY KEY, question TEXT, options TEXT, creator TEXT, closed INTEGER);
CREATE TABLE IF NOT EXISTS vote (poll TEXT, browser TEXT, option INTEGER, PRIMARY KEY (poll, browser));
"""
PAGE = r"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Quick poll</title>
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
  body { --accent: #5b21b6; --paper: #fff; --round: 20px; padding: 10vh 12px; background: #ddd0fb; color: #231542; font: 18px/1.4 system-ui, sans-serif; }
  main { max-width: 640px; margin: auto; padding: clamp(16px, 5vw, 40px); border-radius: 28px; background: #fff; box-shadow: 10px 10px 0 #5b21b6; }
  h1 { margin-bottom: 20px; line-height: 1.15; }
  form { display: grid; gap: 16px; }
  button { padding: 8px 20px; }
  li { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 14px; margin-bottom: 12px; padding: 12px 16px; border: 2px solid #d9d2e9; border-radius: 16px; }
  li { background: linear-gradient(#e9dffd 0 0) 0 / var(--share, 0%) no-repeat; }
  li[data-mine=true] { border-color: #5b21b6; }
  li[data-winner=true]::before { content: "★"; }
  [data-testid=label] { flex: 1 1 130px; font-weight: 600; }
  footer { display: flex; align-items: center; justify-content: space-between; margin-top: 24px; }
</style>
<main>
  <form hidden>
    <h1>Ask the club</h1>
    <label>Question <input data-testid="new-question"></label>
    <label>Options, one on each line <textarea data-testid="new-options" rows="6"></textarea></label>
    <button data-testid="create">Create the poll</button>
  </form>
  <section hidden>
    <h1 data-testid="question"></h1>
    <ol></ol>
    <footer><a href="/">New poll</a><button data-testid="close" class="quiet">Close the poll</button></footer>
  </section>
  <p data-testid="error" role="alert"></p>
</main>
<template>
  <li data-testid="option">
    <span data-testid="label"></span>
    <small data-testid="votes"></small>
    <b data-testid="share"></b>
    <button data-testid="vote"></button>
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

const id = location.pathname.split("/")[2];

function row(poll, label, index) {
  const item = copy("option", { label, vote: poll.mine === index ? "Voted" : "Vote" });
  item.dataset.mine = poll.mine === index;
  find("votes", item).hidden = find("share", item).hidden = !poll.votes;
  if (poll.votes) {
    const most = Math.max(...poll.votes);
    item.dataset.winner = poll.closed && most > 0 && poll.votes[index] === most;
    item.style.setProperty("--share", `${poll.shares[index]}%`);
    find("votes", item).textContent = `${poll.votes[index]} ${poll.votes[index] === 1 ? "vote" : "votes"}`;
    find("share", item).textContent = `${poll.shares[index]}%`;
  }
  find("vote", item).hidden = poll.closed;
  find("vote", item).onclick = async () => {
    await send("POST", `/api/polls/${id}/vote`, { option: index }).then(refresh);
    document.querySelectorAll("li button")[index].focus();
  };
  return item;
}

async function refresh() {
  const poll = await get(`/api/polls/${id}`);
  document.querySelector("section").hidden = false;
  find("question").textContent = poll.question ?? poll.error;
  find("close").hidden = poll.closed || !poll.created_here;
  document.querySelector("ol").replaceChildren(...(poll.options ?? []).map((label, index) => row(poll, label, index)));
}

onSubmit(document.forms[0], async () => {
  const options = find("new-options").value.split("\n");
  const poll = await send("POST", "/api/polls", { question: find("new-question").value, options });
  if (poll) location = `/p/${poll.id}`;
});
find("close").onclick = () => send("POST", `/api/polls/${id}/close`).then(refresh);
if (id) refresh();
else document.forms[0].hidden = false;
</script>
</html>"""

db = sqlite3.connect(os.path.join(os.environ["DATA_DIR"], "poll.db"), check_same_thread=False)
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


def cookie(request, name):
    jar = SimpleCookie(request.headers.get("Cookie", ""))
    return jar[name].value if name in jar else ""


def shares_of(votes):
    total = sum(votes)
    if not total:
        return votes
    shares = [100 * count // total for count in votes]
    by_remainder = sorted(range(len(votes)), key=lambda index: -(100 * votes[index] % total))
    for index in by_remainder[: 100 - sum(shares)]:
        shares[index] += 1
    return shares


def load(code):
    for poll in rows("SELECT * FROM poll WHERE id = ?", code):
        return poll | {"options": json.loads(poll["options"]), "closed": bool(poll["closed"])}
    raise Refused(404, "There is no such poll.")


def view(poll, browser):
    choices = dict(db.execute("SELECT browser, option FROM vote WHERE poll = ?", [poll["id"]]))
    mine, counts = choices.get(browser), Counter(choices.values())
    shown = {name: poll[name] for name in ("id", "question", "options", "closed")}
    shown |= {"mine": mine, "created_here": poll["creator"] == browser, "votes": None, "shares": None}
    if mine is not None or poll["closed"]:
        votes = [counts[index] for index in range(len(poll["options"]))]
        shown |= {"votes": votes, "shares": shares_of(votes)}
    return shown


def create(data, browser):
    question, lines = text(data.get("question"), "The question", 120), data.get("options")
    if not isinstance(lines, list):
        raise Refused(400, "Send the options as an array.")
    options = [text(line, "An option", 40) for line in lines if str(line).strip()]
    if not 2 <= len(options) <= 6 or len({option.casefold() for option in options}) < len(options):
        raise Refused(400, "A poll needs 2 to 6 options, all different.")
    code = secrets.token_hex(6)
    db.execute("INSERT INTO poll VALUES (?, ?, ?, ?, 0)", [code, question, json.dumps(options), browser])
    return load(code)


def vote(poll, data, browser):
    if poll["closed"]:
        raise Refused(409, "This poll has closed.")
    option = whole(data.get("option"), 0, len(poll["options"]) - 1, "There is no such option.")
    db.execute("REPLACE INTO vote VALUES (?, ?, ?)", [poll["id"], browser, option])
    return poll


def close(poll, browser):
    if poll["creator"] != browser:
        raise Refused(403, "Only its creator can close this poll.")
    db.execute("UPDATE poll SET closed = 1 WHERE id = ?", [poll["id"]])
    return poll | {"closed": True}


def route(request, parts):
    browser = cookie(request, "browser") or secrets.token_hex(16)
    if request.command == "POST":
        request.reply["Set-Cookie"] = f"browser={browser}; Path=/; Max-Age=31536000; HttpOnly; SameSite=Lax"
    match parts:
        case ("GET", "") | ("GET", "p", _):
            return 200, PAGE
        case "POST", "api", "polls":
            return 201, view(create(parse(request.body), browser), browser)
        case "GET", "api", "polls", code:
            return 200, view(load(code), browser)
        case "POST", "api", "polls", code, "vote":
            return 200, view(vote(load(code), parse(request.body), browser), browser)
        case "POST", "api", "polls", code, "close":
            return 200, view(close(load(code), browser), browser)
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

    do_POST = do_GET


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
