import json
import os
import sqlite3
import threading
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

ROOMS = ["Atlas", "Birch", "Cedar"]
TIMES = [f"{minutes // 60:02}:{minutes % 60:02}" for minutes in range(8 * 60, 18 * 60 + 1, 15)]
SCHEMA = """CREATE TABLE IF NOT EXISTS booking (
    id INTEGER PRIMARY KEY AUTOINCREMENT, room TEXT, date TEXT, start TEXT, end TEXT, organiser TEXT)"""
OVERLAPPING = "SELECT * FROM booking WHERE date = :date AND start < :end AND end > :start AND id IS NOT :id"
SAVE = "REPLACE INTO booking VALUES (:id, :room, :date, :start, :end, :organiser)"
PAGE = r"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Meeting room booking</title>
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
  body { --accent: #14586b; --paper: #fff; --round: 6px; background: #eaf1f2; color: #16282d; font: 16px/1.4 system-ui, sans-serif; }
  header { display: flex; align-items: center; justify-content: center; gap: 20px; padding: 36px 16px; background: #c9e0e4; }
  h1 { flex: 0 1 440px; margin: 0; font-size: clamp(20px, 4vw, 30px); text-align: center; }
  main { display: flex; flex-wrap: wrap; align-items: start; gap: 24px; max-width: 980px; margin: auto; padding: 32px 16px; }
  ul { flex: 3 1 420px; }
  ul:empty::before { content: "Every room is free all day."; }
  li { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 16px; margin-bottom: 12px; padding: 18px; border-left: 8px solid #14586b; border-radius: 6px; background: #fff; }
  li.Birch { border-color: #d9a22e; }
  li.Cedar { border-color: #b5533c; }
  li span { flex: 1 1 100px; }
  form { flex: 1 1 240px; display: grid; gap: 10px; padding: 20px; border-radius: 6px; background: #fff; }
</style>
<header>
  <button data-testid="previous" aria-label="The day before">←</button>
  <h1 data-testid="day"></h1>
  <button data-testid="next" aria-label="The day after">→</button>
</header>
<main>
  <ul></ul>
  <form>
    <h2>Book a room</h2>
    <label>Room <select data-testid="room"><option>Atlas<option>Birch<option>Cedar</select></label>
    <label>From <select data-testid="start"></select></label>
    <label>Until <select data-testid="end"></select></label>
    <label>Organiser <input data-testid="organiser"></label>
    <label>Weeks in a row <input data-testid="weeks" type="number" min="1" max="8" value="1"></label>
    <button data-testid="book">Book</button>
    <p data-testid="error" role="alert"></p>
  </form>
</main>
<template>
  <li data-testid="booking">
    <time data-testid="booking-time"></time>
    <b data-testid="booking-room"></b>
    <span data-testid="booking-organiser"></span>
    <button data-testid="cancel" class="quiet">Cancel</button>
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

const date = new URLSearchParams(location.search).get("date") ?? new Date().toLocaleDateString("sv");
const dayAt = offset => new Date(Date.parse(date) + offset * 86400000).toISOString().slice(0, 10);

function row({ id, room, start, end, organiser }) {
  const item = copy("booking", { "booking-time": `${start}–${end}`, "booking-room": room, "booking-organiser": organiser });
  item.className = room;
  find("cancel", item).onclick = () => send("DELETE", `/api/bookings/${id}`).then(refresh);
  return item;
}

async function refresh() {
  const bookings = await get(`/api/bookings?date=${date}`);
  document.querySelector("ul").replaceChildren(...bookings.map(row));
}

onSubmit(document.forms[0], async () => {
  const booking = { date, weeks: Number(find("weeks").value) };
  for (const name of ["room", "start", "end", "organiser"]) booking[name] = find(name).value;
  if (await send("POST", "/api/bookings", booking)) document.forms[0].reset();
  await refresh();
});

for (let minutes = 8 * 60; minutes <= 18 * 60; minutes += 15) {
  const time = new Date(minutes * 60000).toISOString().slice(11, 16);
  find("start").add(new Option(time, time, time === "09:00", time === "09:00"));
  find("end").add(new Option(time, time, time === "10:00", time === "10:00"));
}
find("day").dataset.date = date;
find("day").textContent = new Date(date).toLocaleDateString("en-GB", { dateStyle: "full", timeZone: "UTC" });
find("previous").onclick = () => location.search = `date=${dayAt(-1)}`;
find("next").onclick = () => location.search = `date=${dayAt(1)}`;
refresh();
</script>
</html>"""

db = sqlite3.connect(os.path.join(os.environ["DATA_DIR"], "room-booking.db"), check_same_thread=False)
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


def query(request):
    return dict(parse_qsl(urlsplit(request.path).query))


def day_in(data):
    try:
        return str(date.fromisoformat(data.get("date")))
    except (ValueError, TypeError):
        raise Refused(400, "There is no such date.") from None


def validated(data):
    room, start, end = data.get("room"), data.get("start"), data.get("end")
    if room not in ROOMS:
        raise Refused(400, "There is no such room.")
    if start not in TIMES or end not in TIMES or end <= start:
        raise Refused(400, "Choose quarter hours from 08:00 to 18:00, with the end after the start.")
    organiser = text(data.get("organiser"), "The organiser", 40)
    return {"room": room, "date": day_in(data), "start": start, "end": end, "organiser": organiser}


def save(booking):
    for other in db.execute(OVERLAPPING, booking).fetchall():
        if other["room"] == booking["room"]:
            raise Refused(409, f"{other['room']} is taken from {other['start']} to {other['end']} on {other['date']}.")
        if other["organiser"].casefold() == booking["organiser"].casefold():
            raise Refused(409, f"{other['organiser']} is in {other['room']} at that time on {other['date']}.")
    return booking | {"id": db.execute(SAVE, booking).lastrowid}


def book(data):
    booking = validated(data)
    weeks = whole(data.get("weeks", 1), 1, 8, "A booking runs for 1 to 8 weeks.")
    first = date.fromisoformat(booking["date"])
    return [save(booking | {"id": None, "date": str(first + timedelta(weeks=week))}) for week in range(weeks)]


def move(number, data):
    for booking in rows("SELECT * FROM booking WHERE id = ?", number):
        return save(booking | validated(booking | data | {"organiser": booking["organiser"]}))
    raise Refused(404, "There is no such booking.")


def route(request, parts):
    match parts:
        case "GET", "":
            return 200, PAGE
        case "GET", "api", "bookings":
            return 200, rows("SELECT * FROM booking WHERE date = ? ORDER BY start, room", day_in(query(request)))
        case "POST", "api", "bookings":
            return 201, book(parse(request.body))
        case "PATCH", "api", "bookings", number:
            return 200, move(number, parse(request.body))
        case "DELETE", "api", "bookings", number:
            db.execute("DELETE FROM booking WHERE id = ?", [number])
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
