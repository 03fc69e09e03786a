"""A meeting room diary: a WSGI application with server-rendered forms."""

import json
import os
import sqlite3
import threading
from datetime import date, timedelta
from html import escape
from http import HTTPStatus
from socketserver import ThreadingMixIn
from urllib.parse import parse_qsl
from wsgiref.simple_server import WSGIServer, make_server

ROOMS = ["Atlas", "Birch", "Cedar"]
TIMES = [f"{minutes // 60:02}:{minutes % 60:02}" for minutes in range(480, 1081, 15)]
LOCK = threading.Lock()
DB = sqlite3.connect(os.environ["DATA_DIR"] + "/diary.db", check_same_thread=False)
DB.row_factory = lambda cursor, row: dict(sqlite3.Row(cursor, row))
DB.execute(
    "create table if not exists booking (id integer primary key autoincrement, room, date, start, end, organiser)"
)


class Refused(Exception):
    """Carries a status and a message."""


def parse_day(text):
    try:
        if date.fromisoformat(text).isoformat() == text:
            return date.fromisoformat(text)
    except (TypeError, ValueError):
        pass
    raise Refused(400, "That is not a date.")


def on(day):
    return DB.execute("select * from booking where date = ? order by start, room", [str(day)]).fetchall()


def store(key, day, fields):
    room, start, end, name = (fields.get(field) for field in ("room", "start", "end", "organiser"))
    if room not in ROOMS or start not in TIMES or end not in TIMES or end <= start:
        raise Refused(400, "Choose a room, and quarter hours from 08:00 to 18:00 with the end after the start.")
    if not isinstance(name, str) or not 0 < len(name := name.strip()) <= 40:
        raise Refused(400, "The organiser has 1 to 40 characters.")
    for other in on(day):
        shared = other["room"] == room or other["organiser"].casefold() == name.casefold()
        if shared and other["id"] != key and other["start"] < end and start < other["end"]:
            raise Refused(409, f"That clashes with a booking on {day}.")
    row = [key, room, str(day), start, end, name]
    return DB.execute("replace into booking values (?, ?, ?, ?, ?, ?) returning *", row).fetchall()[0]


def book(fields):
    day, weeks = parse_day(fields.get("date")), fields.get("weeks", 1)
    if type(weeks) is not int or not 1 <= weeks <= 8:
        raise Refused(400, "A booking repeats for 1 to 8 weeks.")
    with DB:
        return [store(None, day + timedelta(weeks=week), fields) for week in range(weeks)]


def api(method, path, query, body):
    if method == "GET":
        return 200, on(parse_day(query.get("date")))
    try:
        fields = {**json.loads(body)}
    except (TypeError, ValueError):
        raise Refused(400, "Send a JSON object.") from None
    if method == "POST":
        return 201, book(fields)
    old = DB.execute("select * from booking where id = ?", [path.rpartition("/")[2]]).fetchone()
    if not old:
        raise Refused(404, "There is no such booking.")
    fields = old | fields | {"organiser": old["organiser"]}
    with DB:
        return 200, store(old["id"], parse_day(fields["date"]), fields)


def page(day, form, error=""):
    def field(name, kind, default=""):
        value = escape(form.get(name, default))
        control = f'<input name="{name}" data-testid="{name}" type="{kind}" value="{value}">'
        return f"<p><label>{name.title()} {control}</label>"

    rooms = "".join(f"<option {'selected' * (room == form.get('room'))}>{room}" for room in ROOMS)
    rows = "".join(
        f"""<tr data-testid="booking"><td data-testid="booking-room">{b["room"]}
        <td data-testid="booking-time">{b["start"]} to {b["end"]}
        <td data-testid="booking-organiser">{escape(b["organiser"])}
        <td><form method="post"><button name="cancel" value="{b["id"]}" data-testid="cancel">Cancel</button></form>"""
        for b in on(day)
    )
    return f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>Rooms</title>
    <style>body {{ font: 17px sans-serif; max-width: 40em; margin: 2em auto }} td {{ padding: 20px }}</style>
    <main><h1 data-testid="day" data-date="{day}">{day:%A %d %B %Y}</h1>
    <a data-testid="previous" href="?date={day - timedelta(1)}">Day before</a>
    <a data-testid="next" href="?date={day + timedelta(1)}">Day after</a><table>{rows}</table>
    <form method="post" novalidate><label>Room <select name="room" data-testid="room">{rooms}</select></label>
    {field("start", "time", "09:00")}{field("end", "time", "10:00")}{field("organiser", "text")}
    {field("weeks", "number", "1")}<p><button data-testid="book">Book</button></form>
    <p data-testid="error" role="alert">{error}</p></main>"""


def site(method, path, query, body):
    day = parse_day(query.get("date", str(date.today())))
    form = dict(parse_qsl(body.decode(), keep_blank_values=True))
    if method == "GET":
        return 200, page(day, form)
    if "cancel" in form:
        with DB:
            DB.execute("delete from booking where id = ?", [form["cancel"]])
        return 303, ""
    try:
        book(form | {"date": str(day), "weeks": int(form["weeks"]) if form["weeks"].isdecimal() else 0})
    except Refused as refusal:
        return refusal.args[0], page(day, form, refusal.args[1])
    return 303, ""


def application(environ, start_response):
    path, query = environ["PATH_INFO"], environ["QUERY_STRING"]
    body = environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
    view = api if path.startswith("/api/") else site
    try:
        with LOCK:
            status, content = view(environ["REQUEST_METHOD"], path, dict(parse_qsl(query)), body)
    except Refused as refusal:
        status, content = refusal.args[0], {"error": refusal.args[1]}
    is_page = isinstance(content, str)
    headers = [("Content-Type", "text/html" if is_page else "application/json")]
    if status == 303:
        headers.append(("Location", "/?" + query))
    start_response(f"{status} {HTTPStatus(status).phrase}", headers)
    return [(content if is_page else json.dumps(content)).encode()]


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


make_server("127.0.0.1", int(os.environ["PORT"]), application, Server).serve_forever()
