import json
import os
import sqlite3
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

MANAGERS = {"ana": "mia", "ben": "fay", "mia": "gus", "fay": "mia", "gus": "mia"}
FINANCE = {"fay", "gus"}
SCHEMA = """CREATE TABLE IF NOT EXISTS claim (
    id INTEGER PRIMARY KEY, claimant TEXT, description TEXT, cents INTEGER, status TEXT, reason TEXT, version INTEGER)"""
SAVE = "REPLACE INTO claim VALUES (:id, :claimant, :description, :cents, :status, :reason, :version + 1) RETURNING *"
PAGE = r"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Expense approval</title>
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
  body { --accent: #22356f; --paper: #fff; --round: 6px; background: #f4f5f9; color: #1b2138; font: 16px/1.4 system-ui, sans-serif; }
  header, main { padding: 28px max(12px, 50vw - 440px); }
  header { background: #22356f; color: #fff; }
  header p { margin: 0; }
  form, li, fieldset { display: flex; flex-wrap: wrap; align-items: center; gap: 12px; }
  form, fieldset { align-items: end; }
  label { flex: 1 1 120px; }
  label:first-child { flex: 4 1 200px; }
  ul { margin-top: 24px; }
  li { margin-bottom: 10px; padding: 16px 20px; border: 1px solid #d7dae6; border-radius: 8px; background: #fff; }
  li div { flex: 1 1 200px; display: grid; }
  small { color: #555c75; }
  fieldset { width: 100%; min-width: 0; margin: 0; padding: 0; border: 0; }
  mark { width: 150px; padding: 4px; border-radius: 14px; background: #fdeeba; font-size: 14px; text-align: center; }
  [data-status=approved] mark { background: #cdeed6; }
  [data-status=rejected] mark { background: #fad7d4; }
</style>
<header><h1>Expenses</h1><p></p></header>
<main>
  <form>
    <label>What was it for? <input data-testid="description"></label>
    <label>Amount in dollars <input data-testid="amount" inputmode="decimal"></label>
    <button data-testid="submit">Submit claim</button>
  </form>
  <p data-testid="error" role="alert"></p>
  <ul></ul>
</main>
<template>
  <li data-testid="claim">
    <div><b data-testid="title"></b><small data-testid="detail"></small></div>
    <b data-testid="claim-amount"></b>
    <mark data-testid="status"></mark>
    <fieldset>
      <label>Reason, if you reject it <input data-testid="reason"></label>
      <button data-testid="reject" class="quiet">Reject</button>
      <button data-testid="approve">Approve</button>
    </fieldset>
  </li>
</template>
<script>
const find = (name, within = document) => within.querySelector(`[data-testid="${name}"]`);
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

const STATUSES = { manager: "With the manager", finance: "With finance", approved: "Approved", rejected: "Rejected" };
const user = new URLSearchParams(location.search).get("as") ?? "ana";
const headers = { "X-User": user };

async function post(path, body) {
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
  find("error").textContent = (await response.json()).error ?? "";
  return response.ok;
}

function row(claim) {
  const item = copy("claim", {
    title: claim.description,
    detail: [claim.claimant, claim.reason].filter(Boolean).join(" · "),
    "claim-amount": money(claim.cents),
    status: STATUSES[claim.status],
  });
  item.dataset.status = claim.status;
  item.querySelector("fieldset").hidden = !claim.can_decide;
  for (const action of ["approve", "reject"]) {
    find(action, item).onclick = async () => {
      await post(`/api/claims/${claim.id}/${action}`, { version: claim.version, reason: find("reason", item).value });
      await refresh();
    };
  }
  return item;
}

async function refresh() {
  const claims = await (await fetch("/api/claims", { headers })).json();
  if (claims.error) find("error").textContent = claims.error;
  else document.querySelector("ul").replaceChildren(...claims.map(row));
}

onSubmit(document.forms[0], async () => {
  const claim = { description: find("description").value, cents: toCents(find("amount").value) };
  if (await post("/api/claims", claim)) document.forms[0].reset();
  await refresh();
});
document.querySelector("header p").textContent = `Signed in as ${user}`;
refresh();
</script>
</html>"""

db = sqlite3.connect(os.path.join(os.environ["DATA_DIR"], "expense-approval.db"), check_same_thread=False)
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


def seen_by(user):
    claims = rows("SELECT * FROM claim ORDER BY id DESC")
    return [claim for claim in claims if user in {claim["claimant"], MANAGERS[claim["claimant"]], *FINANCE}]


def claim_for(user, number):
    for claim in seen_by(user):
        if str(claim["id"]) == number:
            return claim
    raise Refused(404, "There is no such claim.")


def can_decide(user, claim):
    manager = MANAGERS[claim["claimant"]]
    if claim["status"] == "finance":
        return user in FINANCE and user not in (claim["claimant"], manager)
    return claim["status"] == "manager" and user == manager


def save(claim):
    return dict(db.execute(SAVE, claim).fetchall()[0])


def submit(user, claim, data):
    """Amending a claim is submitting it again."""
    if claim["status"] == "approved":
        raise Refused(409, "An approved claim is final.")
    if claim["claimant"] != user:
        raise Refused(403, "Only the claimant can amend a claim.")
    claim["description"] = text(data.get("description"), "A description", 80)
    claim["cents"] = whole(data.get("cents"), 1, 1_000_000, "Give an amount from $0.01 to $10,000.00.")
    return save(claim | {"status": "manager", "reason": None})


def decide(user, claim, action, data):
    if claim["status"] in ("approved", "rejected") or data.get("version") != claim["version"]:
        raise Refused(409, "This claim has changed. Please look at it again.")
    if not can_decide(user, claim):
        raise Refused(403, "This claim is not yours to decide.")
    if action == "reject":
        return save(claim | {"status": "rejected", "reason": text(data.get("reason"), "A reason", 200)})
    needs_finance = claim["status"] == "manager" and claim["cents"] > 50_000
    return save(claim | {"status": "finance" if needs_finance else "approved"})


def route(request, parts):
    user = request.headers.get("X-User")
    match parts:
        case "GET", "":
            return 200, PAGE
        case _ if user not in MANAGERS:
            raise Refused(401, "We do not know you.")
        case "GET", "api", "claims":
            return 200, [claim | {"can_decide": can_decide(user, claim)} for claim in seen_by(user)]
        case "POST", "api", "claims":
            blank = {"id": None, "claimant": user, "status": "manager", "version": 0}
            return 201, submit(user, blank, parse(request.body))
        case "PUT", "api", "claims", number:
            return 200, submit(user, claim_for(user, number), parse(request.body))
        case "POST", "api", "claims", number, ("approve" | "reject") as action:
            return 200, decide(user, claim_for(user, number), action, parse(request.body))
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

    do_POST = do_PUT = do_GET


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
