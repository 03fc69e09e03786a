import json
import os
import secrets
import sqlite3
import threading
from collections import Counter
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

PRODUCTS = {
    "mug": {"name": "Mug", "price": 1250, "parts": {"mug": 1}},
    "tea": {"name": "Tin of tea", "price": 690, "parts": {"tea": 1}},
    "teapot": {"name": "Teapot", "price": 3400, "parts": {"teapot": 1}},
    "set": {"name": "Gift set", "price": 2900, "parts": {"mug": 2, "tea": 1}},
}
SCHEMA = """
CREATE TABLE IF NOT EXISTS stock (part TEXT PRIMARY KEY, count INTEGER);
CREATE TABLE IF NOT EXISTS sale (id INTEGER PRIMARY KEY, shopper TEXT, parts TEXT, total INTEGER, status TEXT);
INSERT OR IGNORE INTO stock VALUES ('mug', 5), ('tea', 4), ('teapot', 1);
"""
PAGE = r"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Pottery shop with scarce stock</title>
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
  body { --accent: #93401f; --paper: #fffaf4; --round: 0; background: #fffaf4; color: #35231a; font: 16px/1.4 system-ui, sans-serif; }
  main { display: flex; flex-wrap: wrap; align-items: start; gap: 32px; max-width: 1000px; margin: auto; padding: 40px 16px; }
  h1, h2 { font-family: Georgia, serif; font-weight: 400; }
  h1 { width: 100%; margin: 0; font-size: 40px; }
  #shelf { flex: 2 1 440px; display: grid; grid-template-columns: repeat(auto-fill, minmax(220px, 1fr)); gap: 24px; }
  #shelf li { display: grid; gap: 6px; }
  #shelf h2 { margin: 0; }
  #shelf p { display: flex; justify-content: space-between; margin: 0; }
  svg { width: 100%; height: 150px; background: #f0dfcc; fill: #b9623c; fill-rule: evenodd; }
  aside { flex: 1 1 260px; display: grid; padding: 24px; border: 1px solid #cbb49d; }
  aside li { display: flex; align-items: center; gap: 8px; margin-bottom: 10px; }
  aside li span { flex: 1; }
  aside > button { margin-bottom: 12px; }
</style>
<main>
  <h1>Small Batch Pottery</h1>
  <ul id="shelf"></ul>
  <aside>
    <h2>Basket</h2>
    <ul id="lines"></ul>
    <p>Total with postage: <b data-testid="total"></b></p>
    <button data-testid="checkout">Place the order</button>
    <p data-testid="error" role="alert"></p>
    <h2>Your orders</h2>
    <ul id="orders"></ul>
  </aside>
</main>
<template>
  <li data-testid="product">
    <svg viewBox="0 0 100 80" aria-hidden="true"><path/></svg>
    <h2 data-testid="name"></h2>
    <p><b data-testid="price"></b><span data-testid="available"></span></p>
    <button data-testid="add">Add to basket</button>
  </li>
  <li data-testid="line">
    <b data-testid="quantity"></b><span data-testid="name"></span>
    <button data-testid="remove" class="quiet">Remove</button>
  </li>
  <li data-testid="order">
    <b data-testid="order-total"></b><span data-testid="status"></span>
    <button data-testid="cancel" class="quiet">Cancel</button>
  </li>
</template>
<script>
const find = (name, within = document) => within.querySelector(`[data-testid="${name}"]`);
const get = async path => (await fetch(path)).json();
const money = cents => (cents / 100).toLocaleString("en-US", { style: "currency", currency: "USD" });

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

const PICTURES = {
  mug: "M28 20h36v7c20 0 20 28 0 28q0 9-9 9H37q-9 0-9-9z M64 33v16c11 0 11-16 0-16z",
  tea: "M32 15h36v9H32z M34 26h32v40H34z M43 55q-2-17 15-18q2 17-15 18z",
  teapot: "M45 16h10v6H45z M38 24h24l8 7c22-2 20 25 1 25l-7 9H36l-8-10-14-26h8l8 11z M73 37v13c9-1 9-13 0-13z",
  set: "M26 32h21v34H26z M53 32h21v34H53z M50 29C25 30 34 4 50 27C66 4 75 30 50 29z",
};
const fillList = (id, items) => document.getElementById(id).replaceChildren(...items);
let products = {};
let basket = JSON.parse(localStorage.basket ?? "{}");

function setBasket(items) {
  basket = Object.fromEntries(Object.entries(items).filter(([, quantity]) => quantity));
  localStorage.basket = JSON.stringify(basket);
  const lines = Object.entries(basket);
  const goods = lines.reduce((sum, [id, quantity]) => sum + products[id].price * quantity, 0);
  find("total").textContent = money(goods && goods < 5000 ? goods + 495 : goods);
  find("checkout").disabled = !goods;
  fillList("lines", lines.map(([id, quantity]) => {
    const item = copy("line", { quantity, name: `× ${products[id].name}` });
    item.dataset.id = id;
    find("remove", item).onclick = () => setBasket({ ...basket, [id]: 0 });
    return item;
  }));
}

function productCard([id, available]) {
  const item = copy("product", { name: products[id].name, price: money(products[id].price), available: `${available} left` });
  item.dataset.id = id;
  item.querySelector("path").setAttribute("d", PICTURES[id]);
  find("add", item).disabled = !available;
  find("add", item).onclick = () => setBasket({ ...basket, [id]: (basket[id] ?? 0) + 1 });
  return item;
}

function orderRow({ id, total, status }) {
  const item = copy("order", { "order-total": money(total), status });
  item.dataset.status = status;
  find("cancel", item).hidden = status !== "placed";
  find("cancel", item).onclick = () => send("POST", `/api/orders/${id}/cancel`).then(refresh);
  return item;
}

async function refresh() {
  const shop = await get("/api/shop");
  products = shop.products;
  fillList("shelf", Object.entries(shop.available).map(productCard));
  fillList("orders", shop.orders.map(orderRow));
  setBasket(basket);
}

find("checkout").onclick = async () => {
  find("checkout").disabled = true;
  const order = await send("POST", "/api/orders", { items: basket });
  if (order) setBasket({});
  await refresh();
};
refresh();
</script>
</html>"""

db = sqlite3.connect(os.path.join(os.environ["DATA_DIR"], "last-item-shop.db"), check_same_thread=False)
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


def cookie(request, name):
    jar = SimpleCookie(request.headers.get("Cookie", ""))
    return jar[name].value if name in jar else ""


def packable(parts):
    """How many times the stock covers these parts."""
    stock = dict(db.execute("SELECT part, count FROM stock"))
    return min(stock[part] // count for part, count in parts.items())


def available():
    return {name: packable(product["parts"]) for name, product in PRODUCTS.items()}


def adjust_stock(parts, sign):
    for part, count in parts.items():
        db.execute("UPDATE stock SET count = count + ? WHERE part = ?", [sign * count, part])


def place(items, shopper):
    if not isinstance(items, dict) or not items or items.keys() - PRODUCTS.keys():
        raise Refused(400, "Choose some of our products.")
    needed, goods = Counter(), 0
    for name, quantity in items.items():
        goods += PRODUCTS[name]["price"] * whole(quantity, 1, float("inf"), "A quantity is a whole number above 0.")
        for part, count in PRODUCTS[name]["parts"].items():
            needed[part] += count * quantity
    if not packable(needed):
        raise Refused(409, "Sorry, we no longer have enough for this basket.")
    adjust_stock(needed, -1)
    total = goods + (0 if goods >= 5000 else 495)
    insert = "INSERT INTO sale VALUES (NULL, ?, ?, ?, 'placed') RETURNING id, total, status"
    return rows(insert, shopper, json.dumps(needed), total)[0]


def cancel(number, shopper):
    order = db.execute("SELECT * FROM sale WHERE id = ? AND shopper = ?", [number, shopper]).fetchone()
    if order is None:
        raise Refused(404, "You have no such order.")
    if order["status"] != "placed":
        raise Refused(409, "That order is cancelled already.")
    adjust_stock(json.loads(order["parts"]), 1)
    return rows("UPDATE sale SET status = 'cancelled' WHERE id = ? RETURNING id, total, status", number)[0]


def route(request, parts):
    shopper = cookie(request, "shopper") or secrets.token_hex(16)
    match parts:
        case "GET", "":
            return 200, PAGE
        case "GET", "api", "stock":
            return 200, available()
        case "GET", "api", "shop":
            orders = rows("SELECT id, total, status FROM sale WHERE shopper = ? ORDER BY id DESC", shopper)
            return 200, {"products": PRODUCTS, "available": available(), "orders": orders}
        case "POST", "api", "orders":
            request.reply["Set-Cookie"] = f"shopper={shopper}; Path=/; Max-Age=31536000; HttpOnly; SameSite=Lax"
            return 201, place(parse(request.body).get("items"), shopper)
        case "POST", "api", "orders", number, "cancel":
            return 200, cancel(number, shopper)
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
