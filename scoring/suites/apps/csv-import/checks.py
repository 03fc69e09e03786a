import csv
import io

from scoring.browser.checks import check, expect, numbers_in, scene

HEADER = "sku,name,price\n"


async def send(ui, content, status):
    headers = {"Content-Type": "text/csv"}
    return (await ui.client().request("POST", "/api/import", content=content, headers=headers, status=status)).json


async def counts(ui, content):
    report = await send(ui, content, 200)
    return [report["created"], report["updated"], report["unchanged"]]


async def expect_problems(ui, content, lines):
    problems = (await send(ui, content, 422))["problems"]
    expect([problem["line"] for problem in problems], f"lines of the problems in {content!r}").equals(lines)
    expect(all(problem["message"] for problem in problems), "whether each has a message").is_true()


async def expect_catalogue(ui, *wanted):
    products = (await ui.client().request("GET", "/api/products")).json
    expect([(one["sku"], one["name"], one["cents"]) for one in products], "the catalogue").equals(list(wanted))


@scene
async def an_imported_list(ui):
    await send(ui, HEADER + "BLT-08,Hex bolt M8,0.35\nHNG-75,Brass hinge,4.2\n", 200)
    records = 'HNG-75,Brass hinge,4.45\nBLT-08,Hex bolt M8,0.35\nSAW-22,"Panel saw, 22""",24\nWAX-01,Beeswax polish,8.9'
    await ui.upload("file", "spring.csv", HEADER + records)
    await ui.click("import")
    await ui.count("product").equals(4)


@check(critical=True)
async def imports_from_the_page(ui):
    """A file imported by keyboard is listed in order, with its names as text, and each import is reported."""
    await ui.upload("file", "list.csv", HEADER + "b-2,<b>Crème</b> & 茶,4.5\nA-1,Nail,1200\n")
    await expect_catalogue(ui)
    await ui.focus("import")
    await ui.press("Enter")
    await ui.texts("sku").equals(["A-1", "B-2"])
    await ui.texts("name").equals(["Nail", "<b>Crème</b> & 茶"])
    await ui.numbers("price").equals([1200, 4.5])
    await ui.number("created").equals(2)
    await ui.upload("file", "more.csv", HEADER + "A-1,Nail,1200\nB-2,Cream,4.5\n")
    await ui.click("import")
    await ui.texts("name").equals(["Nail", "Cream"])
    for name, number in [("created", 0), ("updated", 1), ("unchanged", 1)]:
        await ui.number(name).equals(number)


@check(critical=True)
async def quoted_fields(ui):
    """Quotes protect commas, line breaks and doubled quotes, and a semicolon in a record is only text."""
    await send(ui, HEADER + 'A,"Saw, 22""",1\r\nB,"Two\r\n\r\nparts","2"\r\nC,This; that,3', 200)
    await expect_catalogue(ui, ("A", 'Saw, 22"', 100), ("B", "Two\n\nparts", 200), ("C", "This; that", 300))


@check
async def reads_what_spreadsheets_save(ui):
    """A byte-order mark, CRLF, semicolons, decimal commas, other columns and empty records are all read."""
    await send(ui, "\ufeffPrice; Note ; NAME ;Sku\r\n4,5;x; Glue, clear ; g1\r\n;;;\r\n\r\n0.07;;Pin;p1\r\n", 200)
    await expect_catalogue(ui, ("G1", "Glue, clear", 450), ("P1", "Pin", 7))
    expect(await counts(ui, "note,sku,name,note,price\n , ,, ,\n"), "the report without records").equals([0, 0, 0])


@check(critical=True)
async def all_or_nothing(ui):
    """One bad record at the end undoes the creations and updates before it."""
    await send(ui, HEADER + "A,Nail,1", 200)
    await expect_problems(ui, HEADER + "A,Screw,2\nB,Bolt,3\nC,Nut,free", [4])
    await expect_catalogue(ui, ("A", "Nail", 100))


@check
async def lines_are_an_editors(ui):
    """Each bad record is reported once, at its first line, after blank lines and fields of several lines."""
    records = [
        'A,"One\ntwo",1',
        "",
        "!,,x",
        'C,"One\ntwo",x',
        "D,Short",
        "E,Long,1,2",
        "a,Twin,1",
        "c,Twin,1",
        "F,Fine,1",
    ]
    content = HEADER + "\n".join(records)
    for ending in ("\n", "\r\n"):
        await expect_problems(ui, content.replace("\n", ending), [5, 6, 8, 9, 10, 11])


@check
async def prices_are_exact(ui):
    """Prices keep their cents, anything but plain decimals in range is bad, and SKUs and names have their limits."""
    await send(ui, HEADER + "A,a,19.99\nB,b,0.29\nC,c,0\nD,d,99999.99", 200)
    await expect_catalogue(ui, ("A", "a", 1999), ("B", "b", 29), ("C", "c", 0), ("D", "d", 9999999))
    prices = ["-1", "1.005", "1e3", "NaN", '"4,50"', "100000", "", "$5", "1.", ".5"]
    records = [f"X{number},x,{price}" for number, price in enumerate(prices)]
    await expect_problems(ui, HEADER + "\n".join(records), list(range(2, 12)))
    records = [",x,1", f"{'X' * 21},x,1", "A_1,x,1", "É,x,1", f"Y,{'x' * 81},1", "Z, ,1"]
    await expect_problems(ui, HEADER + "\n".join(records), list(range(2, 8)))
    expect(await counts(ui, f"{HEADER}{'X' * 20},{'é' * 80},1"), "the report at the limits").equals([1, 0, 0])


@check
async def updates_by_sku(ui):
    """After a restart, a second file creates, updates and leaves alone, matching SKUs in any case."""
    expect(await counts(ui, HEADER + "A,Nail,1.5\nB,Bolt,2\nC,Nut,3\nD,Pin,4"), "the report").equals([4, 0, 0])
    await ui.restart_server()
    expect(await counts(ui, HEADER + "a,Nail,1.50\nb,Bolt,2.1\nC,NUT,3\nE,Peg,5"), "the report").equals([1, 2, 1])
    await expect_catalogue(
        ui, ("A", "Nail", 150), ("B", "Bolt", 210), ("C", "NUT", 300), ("D", "Pin", 400), ("E", "Peg", 500)
    )


@check
async def broken_files_are_refused(ui):
    """An empty file, bad headers, another encoding and an unclosed quote are each one problem."""
    for content in ["", "sku,name\nA,Nail", "sku,name,price,SKU\nA,Nail,1,B", f"{HEADER}A,Crème,1".encode("cp1252")]:
        await expect_problems(ui, content, [1])
    await expect_problems(ui, 'sku,price,name\nA,1,Nail\nB,2,"Bolt\nC,3,Nut\n', [3])
    await expect_catalogue(ui)


@check
async def a_mended_file_replaces_the_problems(ui):
    """The page lists a file's problems, also a wrong encoding, and each report replaces the last."""
    await expect_catalogue(ui)
    await ui.upload("file", "list.csv", HEADER + "A,,1\nB,Bolt,2\nC,Nut,x")
    await ui.click("import")
    await ui.attrs("problem", "data-line").equals(["2", "4"])
    await ui.texts("problem").map(all, "whether each problem has a message").is_true()
    await ui.count("product").equals(0)
    await ui.upload("file", "list.csv", HEADER + "A,Nail,1\nB,Bolt,2\nC,Nut,3")
    await ui.click("import")
    await ui.count("product").equals(3)
    await ui.count("problem").equals(0)
    await ui.upload("file", "old.csv", f"{HEADER}D,Crème,1".encode("cp1252"))
    await ui.click("import")
    await ui.attrs("problem", "data-line").equals(["1"])
    await ui.text("created").map(numbers_in).lacks(3)
    await ui.count("product").equals(3)


@check
async def the_export_comes_back_unchanged(ui):
    """The page links to the export, which quotes what needs it. Importing it changes nothing."""
    await send(ui, 'sku;name;price\nB;"Säge, 22""\nlong";1200,5\nA;"x;y";0', 200)
    exported = (await ui.request("GET", "/export.csv", status=200)).text
    records = list(csv.reader(io.StringIO(exported.removeprefix("\ufeff"), newline=None)))
    wanted = [["sku", "name", "price"], ["A", "x;y", "0.00"], ["B", 'Säge, 22"\nlong', "1200.50"]]
    expect(records, "the exported records").equals(wanted)
    expect(await counts(ui, exported), "the report").equals([0, 0, 2])
    await ui.attr("export", "href").matches(r"export\.csv")
