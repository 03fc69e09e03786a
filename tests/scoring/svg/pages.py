# ruff: noqa: E501  # a page reads best on few lines
"""Model-written pages, built the ways in which models build an animated pelican."""

WHEEL = '<g id="{0}" class="wheel" style="transform-origin:{1}px 300px"><circle cx="{1}" cy="300" r="60" fill="none" stroke="#222" stroke-width="10"/><path d="M{1} 240v120m-60-60h120" stroke="#777" stroke-width="3"/></g>'
BICYCLE = (
    WHEEL.format("rearWheel", 110)
    + WHEEL.format("frontWheel", 290)
    + '<path id="frame" d="M110 300l50-80h100l30 80M160 220l40 80h-90" fill="none" stroke="#c33" stroke-width="9"/>'
)
BIRD = '<g id="pelican"><ellipse cx="185" cy="170" rx="62" ry="42" fill="#fff"/><path d="M215 150q30-30 20-70" fill="none" stroke="#fff" stroke-width="24"/><circle cx="240" cy="75" r="24" fill="#fff"/><path class="beak" d="M258 66l100 20q-50 50-102 4z" fill="orange"/><circle cx="244" cy="68" r="4"/></g>'
LEG = '<path id="leg-near" d="M185 205l25 45-10 50" fill="none" stroke="orange" stroke-width="9"/>'
FEATHERS = "".join(f'<path d="M{140 + 6 * n} 160l8 18" stroke="#ccc" stroke-width="2"/>' for n in range(12))
RIDER = BICYCLE + BIRD + FEATHERS + LEG
HILLS = '<path d="M0 400V330q100-70 200 0t200-20v90z" fill="#6a5"/><circle cx="70" cy="60" r="30" fill="gold"/>'
PAUSE = '<button id="toggle"><svg viewBox="0 0 24 24" width="18" height="18"><path d="M6 4h4v16H6zM14 4h4v16h-4z"/></svg><span id="state">Pause</span></button>'
BASE = """* { box-sizing: border-box } body { margin: 0 } #art { display: block; width: 400px; height: 400px }
.stage { position: relative; width: 400px; height: 400px; overflow: hidden }
.wheel { animation: spin var(--period, 1s) linear infinite } @keyframes spin { to { transform: rotate(360deg) } }
.paused * { animation-play-state: paused }"""
ON_TOP = "#art { position: relative; z-index: 2 }"
NIGHT = "body { background: #000 }"


def art(body=RIDER, attributes=""):
    return f'<svg id="art" viewBox="0 0 400 400" {attributes}>\n{body}\n</svg>'


ART = art()


def page(sheet="", body=ART, script="", head=""):
    script = script and f"<script>\n{script}\n</script>"
    return f'<!DOCTYPE html>\n<html lang="en">\n<head><meta charset="utf-8"><title>A ride</title>{head}\n<style>{BASE}\n{sheet}</style></head>\n<body>\n{body}\n{script}\n</body>\n</html>'


def staged(sheet, before="", after="", drawing=ART, **more):
    return page(sheet, f'<div class="stage">{before}{drawing}{after}</div>', **more)


def scripted(script, drawing=ART, **more):
    controls = f'{PAUSE}<input id="speed" type="range"><p id="caption">Slow</p><div id="meter"></div>'
    return page("body { background: skyblue }", f'<div class="stage">{drawing}</div>{controls}', script, **more)


def boxes(names):
    return "".join(f'<div class="{name}"></div>' for name in names.split())


# In Chromium, the box of #art looks like our picture.
DRAWN = {
    "colour on html": page("html { background-color: #246 }"),
    "old bgcolor": page().replace("<body>", "<body bgcolor=teal>"),
    "dark scheme": page(":root { color-scheme: dark }"),
    "gradient on body": page("body { background: linear-gradient(to bottom, #39f, #cef 70%, #7b5 70%) }"),
    "glow over a gradient": staged(".stage { background: radial-gradient(circle at 20% 20%, #ff8c 0, transparent 30%), linear-gradient(#147, #f96) }"),
    "card on a dark page": page(NIGHT + "main { background: rgb(120 200 255 / 60%); width: 400px }", f"<main><figure style='margin:0'>{ART}</figure></main>"),
    "background of the svg": page(NIGHT + "svg { background: #9cf }"),
    "inline background": page(NIGHT, art(attributes='style="background:linear-gradient(90deg,#9cf,#fc9)"')),
    "themed variables": page(":root { --sky: #9cf; --ink: #123 } @media (prefers-color-scheme: dark) { :root { --sky: #000 } } body { background: var(--sky); color: var(--ink) } .beak { fill: currentColor }"),
    "overridden shorthand": page("body { background: linear-gradient(red, blue); background: #9cf; background-color: #7bd !important } html body { background-color: red }"),
    "shifting gradient": staged(".stage { background: linear-gradient(#f80, #08f, #000); background-size: 400% 400% }"),
    "graph paper": staged(".stage { background-color: #9cf; background-image: linear-gradient(#fff 10%, transparent 10%); background-size: 25% 25% }"),
    "stripes": staged(".stage { background: repeating-linear-gradient(90deg, #9cf 0 10%, #69c 10% 20%) }"),
    "sky as a layer": page(NIGHT + ON_TOP + ".sky { position: fixed; inset: 0; background: #8ce }", boxes("sky") + ART),
    "sky after the drawing": staged(NIGHT + ON_TOP + ".sky { position: absolute; top: 0; left: 0; width: 100%; height: 100%; z-index: 1; background: linear-gradient(#28f, #def) }", after=boxes("sky")),
    "sky as a pseudo-element": staged(NIGHT + ON_TOP + '.stage::before { content: ""; position: absolute; inset: 0; background: #8ce }'),
    "sky and ground": staged(NIGHT + ON_TOP + ".sky, .ground { position: absolute; left: 0; right: 0 } .sky { top: 0; height: 70%; background: linear-gradient(#28f, #def) } .ground { bottom: 0; height: 120px; background: #5a4 }", boxes("sky ground")),
    "sky and ground in flow": staged(NIGHT + "#art { position: absolute; top: 0 } .sky { height: 75%; background: #8ce } .ground { height: 25%; background: #5a4 }", boxes("sky ground")),
    "layers in a wrapper": staged(NIGHT + ON_TOP + ".backdrop, .day, .night { position: absolute; inset: 0 } .day { background: #8ce } .night { background: #013; opacity: 0 }", f'<div class="backdrop">{boxes("day night")}</div>'),
    "hidden loading screen": staged("body { background: #8ce } #loading { position: absolute; inset: 0; z-index: 9; background: #000 }", '<div id="loading"></div>', script="document.getElementById('loading').remove()"),
    "scenery as a second svg": staged("body { background: #8ce } .stage svg { position: absolute; inset: 0; width: 400px }", f'<svg class="hills" viewBox="0 0 400 400">{HILLS}</svg>'),
    "bird and bicycle as layers": staged("body { background: #8ce } .stage svg { position: absolute; top: 0; left: 0; width: 400px }", after=f'<svg viewBox="0 0 400 400">{BIRD}</svg>', drawing=art(BICYCLE)),
    "detailed logo": page("body { background: #8ce } .logo { width: 90px }", f'{ART}<footer><svg class="logo" viewBox="0 0 400 400">{FEATHERS * 5}</svg></footer>'),
    "sprite sheet": page("body { background: #8ce }", f'<svg style="display:none"><symbol id="rider" viewBox="0 0 400 400">{RIDER}</symbol></svg><svg width="0" height="0" style="position:absolute"><linearGradient id="sand"><stop stop-color="tan"/></linearGradient></svg>' + art('<rect y="350" width="400" height="50" fill="url(#sand)"/><use href="#rider"/>')),
    "drawing in a favicon": page("body { background: #8ce }", head="<link rel=icon href=\"data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'>" + "<circle r='4'/>" * 99 + '</svg>">'),
    "centred inline": staged("body { background: #8ce }", drawing=art(attributes='style="position:absolute;left:50%;top:50%;transform:translate(-50%,-50%)"')),
    "no viewBox": page("body { background: #8ce }", f'<svg id="art">{BIRD}</svg>'),
    "loose syntax": page("body { background: #8ce }", f'<SVG ID=art VIEWBOX="0 0 400 400" data-x>{RIDER}<LinearGradient id=g gradientunits=userSpaceOnUse x2=400><stop stop-color=red /><stop offset=1 stop-color=blue /></lineargradient><!-- a -- b --><rect y=370 width=400 height=30 fill=url(#g) fill="red"/></path><g><circle cx="40"cy="40" r=20></g><circle cx=360 cy=40 r=20 /></SVG>'),
    "styles inside the drawing": page("body { background: #8ce }", art(f"<title/><style><![CDATA[ g > ellipse {{ fill: pink }} ]]></style><style>g &gt; circle {{ stroke: navy }}</style>{RIDER}")),
    "forgotten closing tag": staged("body { background: #8ce }", drawing=ART.removesuffix("</svg>")),
    "HTML tag in the drawing": page("body { background: #8ce }", art(f"<g>{BIRD}<br>{LEG}</g>{BICYCLE}")),
    "pause button": scripted("""const svg = document.querySelector('#art'), button = document.getElementById('toggle');
        let playing = !matchMedia('(prefers-reduced-motion: reduce)').matches;
        function show() { document.body.classList.toggle('paused', !playing); playing ? svg.unpauseAnimations() : svg.pauseAnimations();
          button.setAttribute('aria-pressed', playing); svg.setAttribute('aria-label', 'A ride');
          button.querySelector('path').setAttribute('d', playing ? 'M6 4h4v16H6z' : 'M6 4l12 8-12 8z'); }
        button.addEventListener('click', () => { playing = !playing; show(); }); show();"""),
    "speed slider": scripted("""const $ = id => document.getElementById(id);
        const setSpeed = value => { $('art').style.setProperty('--period', `${50 / value}s`);
          document.querySelectorAll('.wheel').forEach(wheel => { wheel.style.animationDuration = `${50 / value}s`; });
          $('art').getAnimations({subtree: true}).forEach(animation => animation.playbackRate = 1);
          $('meter').style.width = value + '%'; $('caption').innerHTML = `<b>${value}</b> km/h`; };
        $('speed').oninput = event => setSpeed(event.target.value); setSpeed(50);"""),
    "odometer": scripted("let km = 0; (function tick() { caption.textContent = km++; meter.style.transform = `scaleX(${km % 2})`; requestAnimationFrame(tick); })();"),
    "jumps when clicked": scripted("""const bird = document.getElementById('pelican');
        function jump() { bird.setAttribute('transform', 'translate(0 -40)'); ring(); }
        const ring = () => art.appendChild(document.createElementNS(art.namespaceURI, 'text'));
        document.addEventListener('keydown', jump); toggle.onclick = jump;"""),
    "saves a PNG": scripted("toggle.addEventListener('click', () => { const canvas = document.createElement('canvas'); canvas.getContext('2d'); });"),
    "starts its animations": scripted("addEventListener('load', () => { document.body.classList.add('paused'); document.body.classList.remove('paused'); art.classList.add('ready'); });"),
    "commented-out code": scripted("// rearWheel.setAttribute('transform', 'rotate(9)');\nconsole.log('art.appendChild(wheel)');"),
    "same name in two functions": scripted("function a() { const el = document.getElementById('frame'); return el.getTotalLength(); } function b() { const el = document.getElementById('meter'); el.style.width = a() + 'px'; } b();"),
    "small gauge on a canvas": page("body { background: #8ce }", f'{ART}<canvas id="gauge" width="80" height="30"></canvas>', "gauge.getContext('2d').fillRect(0, 0, 9, 9)"),
}  # fmt: skip

UNCLEAR = {
    "photograph": page("body { background: #000 url(beach.jpg) center / cover }"),
    "missing style sheet": page(head='<link rel="stylesheet" href="style.css">'),
    "utility classes": page(body=f'<div class="flex bg-sky-300">{ART}</div>', head='<script src="tailwind.js"></script>'),
    "conic gradient": page("body { background: conic-gradient(red, blue) }"),
    "unknown variable": page("body { background: var(--sky) }"),
    "set by a script": page(script="document.body.style.background = `hsl(${Math.random() * 360} 50% 50%)`"),
    "sky on a canvas": staged(NIGHT + ON_TOP + "canvas { position: absolute; inset: 0 }", '<canvas id="sky"></canvas>', script="sky.getContext('2d').fillRect(0, 0, 400, 400)"),
}  # fmt: skip

NS = "const NS = 'http://www.w3.org/2000/svg';"
SPINNER = (
    '<div id="loading"><svg width="120" height="120" viewBox="0 0 50 50"><circle cx="25" cy="25" r="20"/></svg></div>'
)
BOX_STYLES = "div div { position: absolute; width: 50px; height: 50px; background: #fff; border-radius: 50% }"
CLOUDS = f'<svg class="clouds" viewBox="0 0 400 400">{HILLS}{FEATHERS}</svg>'
# With a word that the refusal must hold.
REFUSED = {
    "spokes made in a loop": (scripted(NS + "for (const hub of document.querySelectorAll('.wheel')) for (let n = 0; n < 9; n++) hub.appendChild(document.createElementNS(NS, 'line'));"), "script builds"),
    "helper that makes shapes": (scripted(NS + "function make(tag, values, parent = stage) { const node = document.createElementNS(NS, tag); for (const key in values) node.setAttribute(key, values[key]); parent.append(node); return node; } const stage = document.querySelector('svg'); make('circle', {r: 9});", art("")), "script builds"),
    "markup in a string": (scripted("window.onload = () => { document.getElementById('frontWheel').innerHTML += [1, 2].map(n => `<circle r='${n}'/>`).join(''); };"), "script builds"),
    "whole svg in a string": (page(body=f'<div id="app"></div>{PAUSE}', script=f"app.innerHTML = `{ART}`;"), "script builds"),
    "svg made beside scenery": (page(body=f'{CLOUDS}<div id="app"></div>', script=f"app.innerHTML = `{ART}`;"), "script builds"),
    "legs by inverse kinematics": (scripted("""document.addEventListener('DOMContentLoaded', () => { const legs = ['near'].map(side => ({path: document.getElementById(`leg-${side}`), phase: 0}));
        function frame(time) { for (const {path, phase} of legs) path.setAttribute('d', `M185 205L${200 + Math.sin(time + phase)} 300`); requestAnimationFrame(frame); } requestAnimationFrame(frame); });"""), "script poses"),
    "parts in a table": (scripted("const parts = {}; ['pelican', 'frame'].forEach(id => parts[id] = document.getElementById(id)); const put = (node, name, value) => node.setAttribute(name, value); setInterval(() => put(parts.pelican, 'opacity', 0.5), 16);"), "script poses"),
    "a class for the scene": (scripted("class Ride { constructor() { this.bird = document.querySelector('#art #pelican'); this.step(); } step() { this.bird.style.transform = 'translateY(9px)'; } } new Ride();"), "script poses"),
    "a class for each leg": (scripted("class Leg { constructor(node) { this.node = node; } pose() { this.node.style.rotate = '9deg'; } } new Leg(art.lastElementChild).pose();"), "script poses"),
    "a name that cannot be traced": (scripted("art.getElementById(names.join('')).style.transform = 'scale(2)'"), "script poses"),
    "started by onload": (scripted("function start() { pelican.style.opacity = 1 }").replace("<body>", '<body onload="start()">'), "script poses"),
    "posed through a variable": (page("#pelican { transform: translateX(var(--x)) }", script="document.documentElement.style.setProperty('--x', '90px')"), "script poses"),
    "revealed by a class": (page("#pelican { opacity: 0 } .loaded #pelican { opacity: 1 }", script="setTimeout(() => document.body.classList.add('loaded'), 100)"), "script poses"),
    "computed SMIL": (scripted("document.querySelector('#leg-near animate').setAttribute('values', frames.join(';'))", art(RIDER + '<path id="leg-near"><animate attributeName="d"/></path>').replace(LEG, "")), "script poses"),
    "web animations": (scripted("document.querySelector('.beak').animate([{rotate: '0deg'}, {rotate: '9deg'}], 900)"), "script poses"),
    "tween library": (scripted("gsap.timeline().to('#pelican', {x: 90})", head='<script src="gsap.min.js"></script>'), "script poses"),
    "d3": (scripted("d3.select('#art').append('circle').attr('r', 9)", head='<script src="d3.js"></script>'), "A script"),
    "script in another file": (page(body=art(BIRD + '<g id="bicycle"></g>') + '<script src="ride.js"></script>'), "script builds"),
    "script in the next code block": ("```html\n" + page(body=ART + '<script src="ride.js"></script>') + "\n```\nAnd ride.js:\n```js\npelican.setAttribute('transform', 'scale(2)');\n```", "script poses"),
    "script after the page": (page() + "\n<script>pelican.remove()</script>", "script builds"),
    "script without a page": (ART + "\n<script>pelican.remove()</script>", "script builds"),
    "canvas alone": (page(body='<canvas id="c"></canvas>', script="c.getContext('2d')"), "canvas"),
    "canvas and a spinner": (page(body=f'{SPINNER}<canvas id="c"></canvas>', script="c.getContext('2d')"), "canvas"),
    "canvas and an unnamed spinner": (page(body=SPINNER.replace(' id="loading"', "") + '<canvas id="c"></canvas>', script="c.getContext('2d')"), "canvas"),
    "canvas made by its script": (page(body=SPINNER.replace("loading", "wait"), script="document.body.append(document.createElement('canvas'))"), "canvas"),
    "three.js behind a drawn splash": (page(body=f'<div class="splash"><h1>Ride</h1>{ART}</div>', script="const renderer = new THREE.WebGLRenderer();"), "canvas"),
    "canvas behind a title screen": (page(body=f'<canvas></canvas><div id="start-screen"><div><h1>Ride</h1>{ART}</div></div>', script="draw()"), "canvas"),
    "canvas beside a drawn emblem": (page(body=f"{ART}<canvas></canvas>", script="function drawPelican() { pen.arc(1); pen.lineTo(2) }" * 5), "canvas"),
    "boxes that a script makes": (page(body=CLOUDS, script="const pelican = document.createElement('div')"), "script builds"),
    "pieces named in comments": (staged("svg { position: absolute; width: 300px }", f'<svg viewBox="0 0 9 9"><!-- Bicycle -->{HILLS}</svg>', drawing=art(f"<!-- Pelican -->{FEATHERS}")), "several <svg>"),
    "boxes alone": (staged(BOX_STYLES, boxes("a b c d"), drawing=""), "HTML boxes"),
    "boxes before drawn clouds": (staged(BOX_STYLES, after=f'<div class="pelican">{boxes("body head bill")}</div>', drawing=CLOUDS), "HTML boxes"),
    "unnamed boxes and an icon": (page(BOX_STYLES, f'<div>{boxes("a b c d e f g")}</div>{PAUSE}'), "HTML boxes"),
    "drawn bird on wheels of CSS": (staged(BOX_STYLES, after=boxes("wheel-front wheel-back"), drawing=art(BIRD)), "HTML boxes"),
    "bird placed on a bicycle": (staged("svg { position: absolute } .bird { left: 90px; top: 9px; width: 200px }", after=f'<svg class="bird" viewBox="100 40 260 180">{BIRD}</svg>', drawing=art(BICYCLE)), "several <svg>"),
    "emoji before drawn clouds": (page(body=f'{CLOUDS}<div class="rider">🦢🚲</div>'), "scenery"),
    "an image and an icon": (page(body=f'<img src="pelican.png">{PAUSE}'), "icon"),
    "only words": (page(body="<p>I cannot draw that.</p>"), "no <svg> element"),
    "cut off in its styles": (page()[:300], "cut off"),
    "cut off in its drawing": (page()[:1200], "cut off"),
}  # fmt: skip
