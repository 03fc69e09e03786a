import json
import math
import os
import sqlite3
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

SCHEMA = """
CREATE TABLE IF NOT EXISTS lot (
    id INTEGER PRIMARY KEY, title TEXT, price INTEGER, reserve INTEGER, ends REAL, leader TEXT, maximum INTEGER);
CREATE TABLE IF NOT EXISTS skipped (minutes INTEGER);
"""
UPDATE = "UPDATE lot SET price = :price, ends = :ends, leader = :leader, maximum = :maximum WHERE id = :id"
PAGE = r"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Charity auction</title>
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
  body { --accent: #eac674; --paper: #2a1019; --round: 2px; --alert: #ffb0a3; background: #2a1019; color: #f8eee2; font: 17px/1.4 Georgia, serif; }
  main { max-width: 1060px; margin: auto; padding: 10vh 16px; }
  header { display: flex; flex-wrap: wrap; align-items: end; justify-content: space-between; gap: 16px; }
  h1 { margin: 0; font-size: 44px; font-weight: 400; }
  ol { display: grid; grid-template-columns: repeat(auto-fill, minmax(270px, 1fr)); gap: 24px; margin-top: 32px; counter-reset: lot; }
  li { padding: 26px; border: 3px double #a98545; background: #3c1825; counter-increment: lot; }
  li::before { content: "LOT " counter(lot); color: #eac674; font-size: 13px; letter-spacing: .2em; }
  h2 { min-height: 2.8em; margin-top: 6px; font-weight: 400; }
  [data-testid=price] { margin: 0; color: #eac674; font-size: 52px; }
  form { display: flex; align-items: end; gap: 10px; }
</style>
<main>
  <header>
    <h1>The charity auction</h1>
    <label>Your name <input data-testid="bidder"></label>
  </header>
  <p data-testid="error" role="alert"></p>
  <ol></ol>
</main>
<template>
  <li data-testid="lot">
    <h2 data-testid="title"></h2>
    <p data-testid="price"></p>
    <p data-testid="leader"></p>
    <p><i data-testid="ending"></i></p>
    <form>
      <label><span>Your maximum, from <b data-testid="minimum"></b></span><input data-testid="maximum" inputmode="numeric"></label>
      <button data-testid="bid">Bid</button>
    </form>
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

const dollars = amount => `$${amount.toLocaleString("en-US")}`;
const cards = new Map();
let latestRequest = 0;

function addCard({ id, title }) {
  const card = copy("lot", { title });
  const form = card.querySelector("form");
  onSubmit(form, async () => {
    const bid = { bidder: find("bidder").value, maximum: Number(find("maximum", card).value) };
    if (await send("POST", `/api/lots/${id}/bids`, bid)) form.reset();
    await refresh();
  });
  cards.set(id, card);
  return document.querySelector("ol").appendChild(card);
}

// Cards are updated in place, which leaves their fields alone.
function update(lot) {
  const card = cards.get(lot.id) ?? addCard(lot);
  const endings = { open: `${lot.minutes_left} min left`, sold: "Sold", unsold: "Not sold" };
  card.dataset.status = lot.status;
  card.querySelector("form").hidden = lot.status !== "open";
  find("price", card).textContent = dollars(lot.price);
  find("minimum", card).textContent = dollars(lot.minimum);
  find("leader", card).textContent = lot.leader ? `Highest bidder: ${lot.leader}` : "No bids";
  find("ending", card).textContent = endings[lot.status];
}

async function refresh() {
  const request = ++latestRequest;
  const lots = await get("/api/lots").catch(() => []);
  if (request === latestRequest) lots.forEach(update);
}

const poll = () => refresh().then(() => setTimeout(poll, 1000));
poll();
</script>
</html>"""

db = sqlite3.connect(os.path.join(os.environ["DATA_DIR"], "auction.db"), check_same_thread=False)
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


def now():
    """The auction's clock, in minutes."""
    return time.time() / 60 + db.execute("SELECT total(minutes) FROM skipped").fetchone()[0]


def dollars(value):
    return whole(value, 1, 10_000_000, "Give whole dollars, from 1 to 10,000,000.")


def minutes_in(data):
    return whole(data.get("minutes"), 1, 100_000, "Give whole minutes, from 1 to 100,000.")


def step_above(amount):
    return amount + (5 if amount < 100 else 10 if amount < 500 else 25)


def minimum(lot):
    return step_above(lot["price"]) if lot["leader"] else lot["price"]


def public(lot):
    left = max(0, math.ceil(lot["ends"] - now()))
    outcome = "sold" if lot["leader"] and lot["price"] >= lot["reserve"] else "unsold"
    shown = {name: lot[name] for name in ("id", "title", "price", "leader")}
    return shown | {"minimum": minimum(lot), "minutes_left": left, "status": "open" if left else outcome}


def offer(data):
    title, start = text(data.get("title"), "A title", 80), dollars(data.get("start"))
    reserve = 0 if data.get("reserve") is None else dollars(data["reserve"])
    insert = "INSERT INTO lot VALUES (NULL, ?, ?, ?, ?, NULL, 0) RETURNING *"
    return rows(insert, title, start, reserve, now() + minutes_in(data))[0]


def challenge(lot, bidder, maximum):
    if maximum < minimum(lot):
        raise Refused(409, f"Bid at least ${minimum(lot):,}.")
    if lot["leader"]:
        lower, higher = sorted([maximum, lot["maximum"]])
        lot["price"] = min(step_above(lower), higher)
    if maximum > lot["maximum"]:
        lot.update(leader=bidder, maximum=maximum)
    lot["ends"] = max(lot["ends"], now() + 60)


def bid(lot, data):
    bidder, maximum = text(data.get("bidder"), "Your name", 20), dollars(data.get("maximum"))
    if now() >= lot["ends"]:
        raise Refused(409, "Bidding on this lot has ended.")
    if bidder != lot["leader"]:
        challenge(lot, bidder, maximum)
    elif maximum <= lot["maximum"]:
        raise Refused(409, "You lead already, and can only raise your maximum.")
    else:
        lot["maximum"] = maximum
    if lot["maximum"] >= lot["reserve"]:
        lot["price"] = max(lot["price"], lot["reserve"])
    db.execute(UPDATE, lot)
    return lot


def route(request, parts):
    match parts:
        case "GET", "":
            return 200, PAGE
        case "GET", "api", "lots":
            return 200, [public(lot) for lot in rows("SELECT * FROM lot ORDER BY id")]
        case "POST", "api", "lots":
            return 201, public(offer(parse(request.body)))
        case "POST", "api", "lots", number, "bids" if found := rows("SELECT * FROM lot WHERE id = ?", number):
            return 200, public(bid(found[0], parse(request.body)))
        case "POST", "api", "clock":
            db.execute("INSERT INTO skipped VALUES (?)", [minutes_in(parse(request.body))])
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

    do_POST = do_GET


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
