import csv
import io
import json
import os
import re
import sqlite3
import threading
from collections import Counter
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

COLUMNS = ["sku", "name", "price"]
SCHEMA = "CREATE TABLE IF NOT EXISTS product (sku TEXT PRIMARY KEY, name TEXT, cents INTEGER)"
PAGE = r"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Catalogue import from CSV</title>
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
  body { --accent: #1d5c34; --paper: #fff; --round: 4px; background: #fbfbf7; color: #20261f; font: 16px/1.4 system-ui, sans-serif; }
  main { max-width: 820px; margin: auto; padding: 56px 16px; }
  header, form, #report { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 12px; }
  form { align-items: end; margin: 12px 0 20px; padding: 24px; border: 2px dashed #7fa58b; background: #eff6ee; }
  label { flex: 1 1 200px; }
  #report span { flex: 1 1 130px; padding: 14px; border-left: 4px solid #1d5c34; background: #fff; font-size: 20px; box-shadow: 0 1px 4px #0002; }
  li { margin-bottom: 6px; padding: 10px; background: #fbe9e6; }
  table { width: 100%; margin-top: 20px; border-collapse: collapse; }
  th, td { padding: 12px; border: 1px solid #d3d9cf; text-align: left; }
  th { background: #1d5c34; color: #fff; }
  td { white-space: pre-wrap; }
  td:first-child { font-family: ui-monospace, monospace; }
  tr > :last-child { text-align: right; }
</style>
<main>
  <header><h1>Catalogue</h1><a data-testid="export" href="/export.csv" download>Export as CSV</a></header>
  <form>
    <label>A supplier's price list <input data-testid="file" type="file" accept=".csv" required></label>
    <button data-testid="import">Import</button>
  </form>
  <div id="report" role="status" hidden>
    <span data-testid="created"></span><span data-testid="updated"></span><span data-testid="unchanged"></span>
  </div>
  <div role="alert"><ul></ul></div>
  <table>
    <thead><tr><th>SKU</th><th>Name</th><th>Price</th></tr></thead>
    <tbody></tbody>
  </table>
</main>
<template>
  <tr data-testid="product"><td data-testid="sku"></td><td data-testid="name"></td><td data-testid="price"></td></tr>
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

function onSubmit(form, action) {
  form.onsubmit = event => {
    event.preventDefault();
    action();
  };
}

function problemRow({ line, message }) {
  const item = document.createElement("li");
  Object.assign(item.dataset, { testid: "problem", line });
  item.textContent = `Line ${line}: ${message}`;
  return item;
}

async function refresh() {
  const products = await get("/api/products");
  const rows = products.map(({ sku, name, cents }) => copy("product", { sku, name, price: money(cents) }));
  document.querySelector("tbody").replaceChildren(...rows);
}

onSubmit(document.forms[0], async () => {
  const response = await fetch("/api/import", { method: "POST", body: find("file").files[0] });
  const report = await response.json();
  document.forms[0].reset();
  document.getElementById("report").hidden = !response.ok;
  for (const name of ["created", "updated", "unchanged"]) find(name).textContent = `${report[name] ?? 0} ${name}`;
  document.querySelector("ul").replaceChildren(...(report.problems ?? []).map(problemRow));
  await refresh();
});
refresh();
</script>
</html>"""

db = sqlite3.connect(os.path.join(os.environ["DATA_DIR"], "csv-import.db"), check_same_thread=False)
db.row_factory = sqlite3.Row
db.executescript(SCHEMA)
lock = threading.Lock()


class Refused(Exception):
    """A status and a message. Whatever the request had changed is rolled back."""


def rows(query, *values):
    return [dict(row) for row in db.execute(query, values)]


def records(content, separator):
    """Each record's first line and its fields, which are None if its quotes are broken."""
    reader = csv.reader(io.StringIO(content, newline=None), delimiter=separator, strict=True)
    line = 1
    while True:
        try:
            yield line, [field.strip() for field in next(reader)]
        except csv.Error:
            yield line, None
        except StopIteration:
            return
        line = reader.line_num + 1


def product_from(fields, header, separator, seen):
    if fields is None:
        raise ValueError("A quote is not closed properly.")
    record = dict(zip(header, fields, strict=False))
    sku = record.get("sku", "")
    seen[sku.upper()] += 1
    if len(fields) != len(header):
        raise ValueError(f"There are {len(fields)} fields, and the header has {len(header)}.")
    if not re.fullmatch("[A-Za-z0-9-]{1,20}", sku):
        raise ValueError("A SKU has 1 to 20 letters, digits or hyphens.")
    if seen[sku.upper()] > 1:
        raise ValueError(f"{sku} is in the file already.")
    if not 1 <= len(record["name"]) <= 80:
        raise ValueError("A name has 1 to 80 characters.")
    price = record["price"].replace(",", ".") if separator == ";" else record["price"]
    if not re.fullmatch(r"0*[0-9]{1,5}(\.[0-9]{1,2})?", price):
        raise ValueError("A price is from 0 to 99999.99, with at most two decimals.")
    return {"sku": sku.upper(), "name": record["name"], "cents": int(Decimal(price) * 100)}


def read(body):
    """The file's products and its problems."""
    try:
        content = body.decode("utf-8-sig")
    except UnicodeDecodeError:
        return [], [{"line": 1, "message": "Save the file as UTF-8."}]
    separator = ";" if ";" in content.partition("\n")[0] else ","
    remaining = records(content, separator)
    _, names = next(remaining, (1, None))
    header = [name.lower() for name in names or []]
    if any(header.count(column) != 1 for column in COLUMNS):
        return [], [{"line": 1, "message": "The first line must name sku, name and price, once each."}]
    products, problems, seen = [], [], Counter()
    for line, fields in remaining:
        if fields is None or any(fields):
            try:
                products.append(product_from(fields, header, separator, seen))
            except ValueError as error:
                problems.append({"line": line, "message": str(error)})
    return products, problems


def store(products):
    report = {"created": 0, "updated": 0, "unchanged": 0}
    for product in products:
        if old := rows("SELECT * FROM product WHERE sku = ?", product["sku"]):
            report["unchanged" if old == [product] else "updated"] += 1
        else:
            report["created"] += 1
        db.execute("REPLACE INTO product VALUES (:sku, :name, :cents)", product)
    return report


def export():
    output = io.StringIO()
    products = db.execute("SELECT sku, name, printf('%.2f', cents / 100.0) FROM product ORDER BY sku")
    csv.writer(output).writerows([COLUMNS, *products])
    return output.getvalue()


def route(request, parts):
    match parts:
        case "GET", "":
            return 200, PAGE
        case "GET", "api", "products":
            return 200, rows("SELECT * FROM product ORDER BY sku")
        case "GET", "export.csv":
            request.reply["Content-Type"] = "text/csv; charset=utf-8"
            return 200, export()
        case "POST", "api", "import":
            products, problems = read(request.body)
            if problems:
                return 422, {"problems": problems}
            return 200, store(products)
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
