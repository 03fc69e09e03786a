import json
import os
import sqlite3
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

OPENING = {"general": 50000, "events": 12050, "travel": 0}
SCHEMA = """
CREATE TABLE IF NOT EXISTS transfer (id INTEGER PRIMARY KEY, payer TEXT, payee TEXT, cents INTEGER, refund_of INTEGER);
CREATE TABLE IF NOT EXISTS used_key (key TEXT PRIMARY KEY, request TEXT, transfer INTEGER);
"""
INSERT = "INSERT INTO transfer VALUES (NULL, ?, ?, ?, ?)"
TRANSFERS = """SELECT id, payer AS "from", payee AS "to", cents, refund_of,
    iif(refund_of, 0, cents - (SELECT coalesce(sum(cents), 0) FROM transfer WHERE refund_of = this.id)) AS refundable
    FROM transfer AS this"""
PAGE = r"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Transfers between funds</title>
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
  body { --accent: #111; --paper: #fff; --round: 12px; color: #111; font: 16px/1.4 system-ui, sans-serif; font-variant-numeric: tabular-nums; }
  main { max-width: 860px; margin: auto; padding: 48px 16px; }
  dl, form, li { display: flex; flex-wrap: wrap; gap: 14px; }
  dl { margin: 20px 0 28px; }
  dl div { flex: 1 1 180px; padding: 22px; border-radius: 20px; background: #ffe08a; }
  dl div:nth-child(2) { background: #ffc9d6; }
  dl div:nth-child(3) { background: #b9e6f5; }
  dd { margin: 28px 0 0; font-size: 36px; font-weight: 700; }
  form { align-items: end; }
  label { flex: 1 1 140px; }
  form button { padding: 8px 32px; }
  ol { margin-top: 24px; }
  li { align-items: center; min-height: 64px; border-top: 1px solid #ddd; }
  li span { flex: 1; }
</style>
<main>
  <h1>Society funds</h1>
  <dl>
    <div><dt>General</dt><dd data-testid="balance" id="general"></dd></div>
    <div><dt>Events</dt><dd data-testid="balance" id="events"></dd></div>
    <div><dt>Travel</dt><dd data-testid="balance" id="travel"></dd></div>
  </dl>
  <form>
    <label>From <select data-testid="from"><option>general<option>events<option>travel</select></label>
    <label>To <select data-testid="to"><option>general<option selected>events<option>travel</select></label>
    <label>Amount in dollars <input data-testid="amount" inputmode="decimal" required></label>
    <button data-testid="pay">Pay</button>
  </form>
  <p data-testid="error" role="alert"></p>
  <ol></ol>
</main>
<template>
  <li data-testid="transfer">
    <span data-testid="route"></span>
    <b data-testid="transfer-amount"></b>
    <button data-testid="refund" class="quiet">Refund</button>
  </li>
</template>
<script>
const find = (name, within = document) => within.querySelector(`[data-testid="${name}"]`);
const get = async path => (await fetch(path)).json();
const money = cents => (cents / 100).toLocaleString("en-US", { style: "currency", currency: "USD" });
const toCents = typed => /^\d+(\.\d\d?)?$/.test(typed.trim()) ? Math.round(typed * 100) : null;

function copy(name, texts) {
  const item = find(name, document.querySelector("template").content).cloneNode(true);
  for (const [part, text] of Object.entries(texts)) find(part, item).textContent = text;
  return item;
}

function onSubmit(form, action) {
  form.onsubmit = event => {
    event.preventDefault();
    action();
  };
}

let busy = false;

async function move(path, body, onSuccess) {
  if (busy) return;
  busy = true;
  try {
    const headers = { "Idempotency-Key": crypto.randomUUID() };
    const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
    find("error").textContent = (await response.json()).error ?? "";
    if (response.ok) onSuccess?.();
    await refresh();
  } finally {
    busy = false;
  }
}

function row({ id, from, to, cents, refund_of, refundable }) {
  const item = copy("transfer", { route: `${from} → ${to}${refund_of ? " (refund)" : ""}`, "transfer-amount": money(cents) });
  find("refund", item).disabled = !refundable;
  find("refund", item).onclick = () => move(`/api/transfers/${id}/refunds`, { cents: refundable });
  return item;
}

async function refresh() {
  const [balances, transfers] = await Promise.all([get("/api/balances"), get("/api/transfers")]);
  for (const [fund, cents] of Object.entries(balances)) document.getElementById(fund).textContent = money(cents);
  document.querySelector("ol").replaceChildren(...transfers.map(row));
}

onSubmit(document.forms[0], () => {
  const transfer = { from: find("from").value, to: find("to").value, cents: toCents(find("amount").value) };
  move("/api/transfers", transfer, () => find("amount").value = "");
});
refresh();
</script>
</html>"""

db = sqlite3.connect(os.path.join(os.environ["DATA_DIR"], "transfers.db"), check_same_thread=False)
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


def statement(fund):
    lines, running = [], OPENING[fund]
    for transfer in rows("SELECT * FROM transfer WHERE ? IN (payer, payee) ORDER BY id", fund):
        change = transfer["cents"] if transfer["payee"] == fund else -transfer["cents"]
        running += change
        lines.append({"id": transfer["id"], "change": change, "balance": running})
    return lines


def balance(fund):
    return OPENING[fund] + sum(line["change"] for line in statement(fund))


def load(number):
    for transfer in rows(TRANSFERS + " WHERE id = ?", number):
        return transfer
    raise Refused(404, "There is no such transfer.")


def cents_in(data):
    return whole(data.get("cents"), 1, float("inf"), "Give an amount above zero, with at most two decimals.")


def move(payer, payee, cents, refund_of=None):
    if cents > balance(payer):
        raise Refused(409, f"The {payer} fund does not hold that much.")
    return db.execute(INSERT, [payer, payee, cents, refund_of]).lastrowid


def pay(data):
    payer, payee = str(data.get("from")), str(data.get("to"))
    if payer == payee or payer not in OPENING or payee not in OPENING:
        raise Refused(400, "Choose two different funds.")
    return move(payer, payee, cents_in(data))


def refund(original, cents):
    if cents > original["refundable"]:
        raise Refused(409, "That is more than can be refunded.")
    return move(original["to"], original["from"], cents, original["id"])


def once(request, action):
    """Run the action, unless the request's key has moved money already."""
    key, data = text(request.headers.get("Idempotency-Key"), "The Idempotency-Key", 1000), parse(request.body)
    fingerprint = json.dumps([request.path, data], sort_keys=True)
    if earlier := rows("SELECT * FROM used_key WHERE key = ?", key):
        if earlier[0]["request"] != fingerprint:
            raise Refused(422, "That key was used for another request.")
        return 200, load(earlier[0]["transfer"])
    number = action(data)
    db.execute("INSERT INTO used_key VALUES (?, ?, ?)", [key, fingerprint, number])
    return 201, load(number)


def route(request, parts):
    match parts:
        case "GET", "":
            return 200, PAGE
        case "GET", "api", "balances":
            return 200, {fund: balance(fund) for fund in OPENING}
        case "GET", "api", "transfers":
            return 200, rows(TRANSFERS + " ORDER BY id DESC")
        case "GET", "api", "funds", fund, "statement" if fund in OPENING:
            return 200, statement(fund)
        case "POST", "api", "transfers":
            return once(request, pay)
        case "POST", "api", "transfers", number, "refunds":
            return once(request, lambda data: refund(load(number), cents_in(data)))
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
