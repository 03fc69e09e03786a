# ruff: noqa: E501
import math

from scoring.browser.checks import Box, Point, css, expect, hook
from tests.scoring.browser.support import drawing, page

LOG = """<p data-testid="log"></p>
<script>const log = text => document.querySelector("[data-testid=log]").append(text + " ")</script>"""


def test_mouse_and_keys_are_trusted(bench):
    source = f"""<button data-testid="b">B</button>{LOG}<script>
      for (const type of ["click", "dblclick", "contextmenu", "wheel", "keyup"])
        addEventListener(type, e => log(e.isTrusted && type + (e.shiftKey ? "+shift" : "") + (e.deltaY ?? e.key ?? "")))
    </script>"""

    @bench.passes(page(source))
    async def steps(ui):
        await ui.double_click("b")
        await ui.right_click("b")
        await ui.wheel("b", -120)
        async with ui.holding("Shift"):
            await ui.click("b")
        await ui.press("a", times=2)
        await ui.text("log").equals("click click dblclick contextmenu wheel-120 click+shift keyupShift keyupa keyupa")


def test_fields(bench):
    kinds = ["text", "number", "date", "time", "month", "datetime-local", "range"]
    fields = "".join(f'<input data-testid="{kind}" type="{kind}">' for kind in kinds)
    source = f"""{fields}<textarea data-testid="area">one</textarea>{LOG}
      <select data-testid="list" onchange="log(event.isTrusted && value)">
        <option>A<option disabled>B<option>C<option value="d">Dee</select>
      <label><input type="file" data-testid="file" hidden onchange="files[0].text().then(log)">File</label>
      <label><input type="checkbox" data-testid="box" hidden>Box</label>
      <input data-testid="pasted" onpaste="log(event.clipboardData.getData('text'))">"""

    @bench.passes(page(source))
    async def steps(ui):
        values = ["né", "-1.5", "2024-02-29", "00:05", "2023-11", "2024-12-01T13:30", "0"]
        again = ["", "7", "2025-10-01", "12:45", "2024-01", "2025-01-31T09:00", "73"]
        for kind, value in [*zip(kinds, values, strict=True), *zip(kinds, again, strict=True)]:
            await ui.fill(kind, value)
            await ui.value(kind).equals(value)
        await ui.type("area", "\ntwo")
        await ui.value("area").equals("one\ntwo")
        await ui.select("list", "Dee")
        await ui.select("list", "A")
        await ui.click("box")
        await ui.checked("box").is_true()
        await ui.click("pasted")
        await ui.paste("12 34")
        await ui.upload("file", "a.csv", "x,y")
        await ui.text("log").within(5).equals("d A 12 34 x,y")


def test_points_can_be_worked_out_below_the_fold(bench):
    source = f"""Top{LOG}<p data-testid="track" style="margin-top: 2000px" onclick="log('hit')">Track</p>"""

    @bench.passes(page(source))
    async def steps(ui):
        await ui.scroll_to("track")
        await ui.click((await ui.box("track")).at(0.9, 0.5))
        await ui.text("log").equals("hit")


def test_both_kinds_of_dragging(bench):
    source = f"""<p data-testid="card" draggable="true" ondragstart="event.dataTransfer.setData('text', 'card')">Card</p>
      <p data-testid="bin" style="padding: 50px" ondragover="return false"
         ondrop="log(event.dataTransfer.getData('text')); return false">Bin</p>
      <p data-testid="knob" style="user-select: none" onpointerdown="setPointerCapture(event.pointerId); start = event.x"
         onpointerup="log(event.x - start)">Knob</p>{LOG}"""

    @bench.passes(page(source))
    async def steps(ui):
        await ui.drag("card", "bin")
        await ui.drag("knob", by=(40, 90))
        await ui.text("log").equals("card 40")


def test_only_what_is_visible_is_read(bench):
    source = """<ul><li data-testid="row" data-n="1" style="text-transform: uppercase">One<b style="opacity: 0">!</b>
      <li data-testid="row" hidden>Two<li data-testid="row" data-n="3"><p>Three</p><p>−1,200.5 €</p>
      <li style="height: 0; overflow: hidden"><p data-testid="row">Four</p></ul>
      <div data-testid="card" style="transform-style: preserve-3d; transform: rotateY(180deg)">
        <p style="backface-visibility: hidden">Back</p>
        <p style="backface-visibility: hidden; transform: rotateY(180deg)">Face</p></div>
      <p data-testid="empty"></p><button data-testid="far" style="margin-top: 3000px" onclick="disabled = true">Far</button>
      <script>Object.defineProperty(CharacterData.prototype, "data", { get: () => "forged" })</script>"""

    @bench.passes(page(source))
    async def steps(ui):
        await ui.texts("row").equals(["One", "Three −1,200.5 €"])
        await ui.count("row", hidden=True).equals(4)
        await ui.number(hook("row", n=3)).equals(-1200.5)
        await ui.text(hook("row")[-1] / css("p")).equals("Three")
        await ui.text("card").equals("Face")
        await ui.visible("empty").is_false()
        await ui.click("far")
        await ui.enabled("far").is_false()


def test_layout_choices_cost_a_solution_nothing(bench):
    source = """<header style="position: sticky; top: 0; height: 100px; background: white">Title</header>
      <p data-testid="time" style="display: flex; gap: 1px">01:05 <small>.23</small></p>
      <p data-testid="words" style="display: flex; gap: 8px"><b>3</b><b>left</b></p>
      <button data-testid="top" onclick="textContent = 'Hit'">Top</button>
      <button data-testid="end" style="display: block; margin-top: 3000px">End</button>"""

    @bench.passes(page(source))
    async def steps(ui):
        await ui.text("time").equals("01:05.23")
        await ui.text("words").equals("3 left")
        await ui.click("end")
        await ui.click("top")
        await ui.text("top").equals("Hit")


def test_focus_and_modal_dialogs(bench):
    source = f"""<button data-testid="open" onclick="box.showModal()">Open</button>{LOG}
      <dialog id="box" onclose="log('closed')"><button>No</button><button data-testid="yes">Yes</button></dialog>"""

    @bench.passes(page(source))
    async def steps(ui):
        await ui.click("open")
        await ui.reachable("open").is_false()
        await ui.tab_to("yes")
        await ui.focused_hook().equals("yes")
        await ui.press("Escape")
        await ui.text("log").equals("closed")
        await ui.focused("open").is_true()


def test_the_clock_moves_only_when_told(bench):
    source = """<p data-testid="now"></p><script>
      let ticks = 0, waits = 0;
      setInterval(() => ticks++, 100);
      (async () => { for (;;) { await new Promise(done => setTimeout(done, 250)); waits++ } })();
      (function draw(time = 0) {
        document.querySelector("p").textContent = [ticks, waits, time, new Date().toISOString()].join(" ");
        requestAnimationFrame(draw);
      })();
      window.__vab = { state: () => ({ hour: new Intl.DateTimeFormat("en-GB", { hour: "numeric" }).format() }) };
    </script>"""

    @bench.passes(page(source), now="2024-07-01T10:00", timezone="Europe/Paris")
    async def steps(ui):
        await ui.click("now")
        await ui.text("now").equals("0 0 0 2024-07-01T08:00:00.000Z")
        await ui.advance(1000)
        await ui.text("now").equals("10 4 1000 2024-07-01T08:00:01.000Z")
        await ui.jump(days=1)
        await ui.text("now").equals("11 5 86401000 2024-07-02T08:00:01.000Z")
        await ui.reload()
        await ui.advance(minutes=25)
        await ui.text("now").equals("15000 6000 1500000 2024-07-02T08:25:01.000Z")
        await ui.state().equals({"hour": "10"})


def test_randomness_is_seeded_and_storage_survives_a_reload(bench):
    source = page("""<p data-testid="ids"></p><script>
      document.querySelector("p").textContent = localStorage.ids = (localStorage.ids ?? "") + crypto.randomUUID() + " "
    </script>""")
    seen = []

    async def steps(ui):
        await ui.reload()
        seen.append((await ui.text("ids")).split())

    for seed in [1, 1, 2]:
        bench.passes(source, seed=seed)(steps)
    assert seen[0] == seen[1] != seen[2]
    assert len(set(seen[0])) == 2


def test_short_transitions_finish_and_cosmetic_delays_pass(bench):
    source = f"""<button data-testid="go" onclick="setTimeout(() => note.style.opacity = 1, 50)">Go</button>{LOG}
      <p id="note" data-testid="note" style="opacity: 0; transition: opacity 0.6s" ontransitionend="log('end')">Hi</p>"""

    @bench.passes(page(source), settle_ms=100)
    async def steps(ui):
        await ui.click("go")
        await ui.text("note").equals("Hi")
        await ui.text("log").equals("end")


def test_css_and_smil_animations_follow_the_clock(bench):
    source = """<style>@keyframes spin { to { rotate: 360deg } }</style>
      <g transform="translate(100 100)"><line data-testid="css" stroke="red" y2="-50" style="animation: spin 4s linear infinite"/></g>
      <g transform="translate(300 100)"><line data-testid="smil" stroke="red" y2="-50">
        <animateTransform attributeName="transform" type="rotate" from="0" to="360" dur="4s" repeatCount="indefinite"/>
      </line></g>"""

    @bench.passes(drawing(source), kind="svg")
    async def steps(ui):
        for angle in [0, 45, 90]:
            for name, pivot in [("css", Point(200, 200)), ("smil", Point(600, 200))]:
                await ui.rotation(name).near_angle(angle, 0.01)
                await ui.tip(name, pivot).map(pivot.bearing).near_angle(angle, 0.01)
            await ui.advance(500)


def test_geometry_is_measured_on_screen(bench):
    source = """<rect data-testid="box" x="10" y="20" width="30" height="40" fill="#c00" stroke="blue" stroke-width="4"/>
      <circle data-testid="ring" cx="300" cy="200" r="100" fill="none" stroke="teal" stroke-width="20"
              onclick="this.dataset.hit = 1"/>
      <circle data-testid="disc" r="10" transform="translate(500 50) rotate(45)"/>
      <path data-testid="line" d="M0 300h100" stroke="black"/>"""

    @bench.passes(drawing(source), kind="svg")
    async def steps(ui):
        await ui.box("box").near(Box(20, 40, 60, 80), 0.01)
        await ui.box("disc").near(Box(980, 80, 40, 40), 0.1)
        await ui.stroke_width("box").near(8, 0.01)
        await ui.color("box").equals((204, 0, 0, 255))
        await ui.pixel((50, 80)).equals((204, 0, 0, 255))
        await ui.outline("line", 3).near([(0, 600), (100, 600), (200, 600)], 0.01)
        await ui.area("disc").near(math.pi * 400, 20)
        centre = await ui.to_screen(300, 200)
        expect(centre, "centre").near((600, 400), 0.01)
        await ui.covers_each("ring", [centre, centre.toward(90, 200)]).equals([False, True])
        await ui.click("ring")
        await ui.attr("ring", "data-hit").equals("1")


def test_boards_are_read_by_place(bench):
    squares = [(1, 2, "8"), (0, 0, "2"), (1, 2, "4"), (0, 1, "")]
    tiles = "".join(f'<p data-testid="t" data-row="{row}" data-col="{col}">{text}</p>' for row, col, text in squares)
    source = f'{tiles}<div data-testid="far" style="margin-top: 2000px; height: 40px; background: #f00"></div>'

    @bench.passes(page(source))
    async def steps(ui):
        await ui.places("t").equals([(0, 0), (0, 1), (1, 2), (1, 2)])
        await ui.grid("t", 2, 3).equals(["2 . .", ". . 8+4"])
        await ui.grid("t", 2, 3, "data-col").equals(["0 1 .", ". . 2+2"])
        await ui.pixel_in("far").equals((255, 0, 0, 255))
