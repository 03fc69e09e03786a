"""A shared to-do list made of server-rendered forms."""

import json
import os
import sqlite3
import threading
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

LOCK = threading.Lock()
DB = sqlite3.connect(os.environ["DATA_DIR"] + "/todos.db", check_same_thread=False)
DB.execute("create table if not exists todo (id integer primary key autoincrement, title, done, place)")
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>To do</title>
<style>body {{ font: 18px sans-serif; max-width: 36em; margin: 3em auto }} li {{ padding: 30px 0 }}</style>
<main><h1>To do</h1><form method="post" action="/add">
<input name="title" data-testid="new-title" aria-label="Title" value="{draft}" autofocus>
<button data-testid="add">Add</button></form>{error}<p data-testid="remaining">{left} left</p><ol>{items}</ol></main>"""
ITEM = """<li data-testid="todo"><form method="post" action="/done"><input type="hidden" name="id" value="{id}">
<label><input type="checkbox" name="done" data-testid="done" onchange="form.submit()" {checked}>
<span data-testid="title">{title}</span></label> <button formaction="/up" data-testid="up">Up</button>
<button formaction="/down" data-testid="down">Down</button>
<button formaction="/delete" data-testid="delete">Delete</button></form>"""


def todos():
    rows = DB.execute("select id, title, done from todo order by place")
    return [{"id": key, "title": title, "done": bool(done)} for key, title, done in rows]


def add(title):
    if not isinstance(title, str) or not 0 < len(title.strip()) <= 80:
        raise ValueError("A title has 1 to 80 characters.")
    DB.execute("insert into todo values (null, ?, 0, (select ifnull(max(place), 0) + 1 from todo))", [title.strip()])
    return todos()[-1]


def move(key, step):
    order = [todo["id"] for todo in todos()]
    if key in order:
        index = order.index(key)
        order.insert(max(0, index + step), order.pop(index))
        DB.executemany("update todo set place = ? where id = ?", enumerate(order))


def page(error="", draft=""):
    items = [ITEM.format(id=t["id"], title=escape(t["title"]), checked="checked" * t["done"]) for t in todos()]
    error = error and f'<p data-testid="error" role="alert">{error}</p>'
    return PAGE.format(draft=escape(draft), error=error, left=sum(not t["done"] for t in todos()), items="".join(items))


def post(path, body):
    if path == "/api/todos":
        try:
            return 201, add(json.loads(body)["title"])
        except (ValueError, KeyError, TypeError):
            return 400, {"error": "Send an object with a title of 1 to 80 characters."}
    form = dict(parse_qsl(body.decode()))
    if path == "/add":
        try:
            add(form.get("title"))
        except ValueError as error:
            return 400, page(str(error), form.get("title", ""))
    elif path == "/done":
        DB.execute("update todo set done = ? where id = ?", ["done" in form, form["id"]])
    elif path == "/delete":
        DB.execute("delete from todo where id = ?", [form["id"]])
    else:
        move(int(form["id"]), -1 if path == "/up" else 1)
    return 303, ""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        with LOCK:
            content = todos() if self.path == "/api/todos" else page()
        self.answer(200, content)

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with LOCK, DB:
            status, content = post(self.path, body)
        self.answer(status, content)

    def answer(self, status, content):
        is_page = isinstance(content, str)
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if is_page else "application/json")
        if status == 303:
            self.send_header("Location", "/")
        self.end_headers()
        self.wfile.write((content if is_page else json.dumps(content)).encode())


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
