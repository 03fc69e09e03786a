// Whether what a check reads or presses is really drawn. Runs in the isolated world, after inspect.js.
// Styles can only vouch for a plain case. Anything else becomes a doubt, which paint.py settles from screenshots.
(() => {
  const { style, rect, lineage, painted, face, text, rgba, describe, outline, covers, grid, SHAPES } = inspect;
  const CLEAR_CONTRAST = 24, SMALLEST_TEXT = 4, MOST_SAMPLED = 30, MOST_KINDS = 8, MOST_RUNS = 2000, EDGE = 4;
  const FAINT = 0.1, KIND = ["color", "backgroundColor", "fill", "fillOpacity", "stroke", "fontSize", "filter", "clipPath"];
  const RESTING = ["", "false", "none", "empty", "off", "hidden", "down", "free", "pending", "unused"];
  const FIELDS = "input, textarea, select", PICTURES = "img, canvas, video, image, use, progress, meter";

  const spread = (list, most) => list.filter((_, i) => i % Math.ceil(list.length / most) === 0);
  const middle = box => [box.left + box.width / 2, box.top + box.height / 2];
  const grown = (box, by) => new DOMRect(box.x - by, box.y - by, box.width + 2 * by, box.height + 2 * by);
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const within = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
  const windowBox = () => new DOMRect(0, 0, innerWidth, innerHeight);
  const windowShare = element => rect(element).width * rect(element).height / (innerWidth * innerHeight);
  const inDrawing = element => Boolean(element.ownerSVGElement);
  const family = element => [element, ...element.querySelectorAll("*")].slice(0, MOST_SAMPLED);
  const peers = element => element.dataset.testid
    ? [...document.querySelectorAll(`[data-testid="${CSS.escape(element.dataset.testid)}"]`)] : [element];

  // What an element draws

  // Each run of text, as the element that styles it and its box.
  function* runs(element) {
    if (element.matches(FIELDS)) {
      if (text(element)) yield { holder: element, box: grown(rect(element), -EDGE) };
      return;
    }
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), range = new Range();
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (!node.data.trim() || !painted(node.parentElement)) continue;
      range.selectNodeContents(node);
      const lines = [...range.getClientRects()].filter(line => line.width);
      const box = lines.find(line => within(line, windowBox())) ?? lines[0];
      if (box) yield { holder: node.parentElement, box };
    }
  }

  // A long text may be scrolled to its end.
  const runsInView = element => runs(element).take(MOST_RUNS).filter(({ holder, box }) => !isCutOff(holder, box));

  function paints(element) {
    const own = style(element);
    if (!inDrawing(element)) {
      const bordered = ["Top", "Left", "Bottom", "Right"].find(side => parseFloat(own[`border${side}Width`]));
      return [own.backgroundColor, ...bordered ? [own[`border${bordered}Color`]] : []].filter(color => rgba(color)[3]);
    }
    if (!element.matches(`${SHAPES}, text, tspan, textPath`)) return [];
    const filled = own.fillOpacity !== "0" && !element.matches("line");
    const stroked = own.strokeOpacity !== "0" && parseFloat(own.strokeWidth);
    return [filled && own.fill, stroked && own.stroke].filter(paint => paint && (paint.startsWith("url") || rgba(paint)[3]));
  }

  // A frame or a hit area paints nothing itself, and shows through the shapes that lie in it.
  function marksOf(element) {
    if (family(element).some(each => paints(each).length || each.matches(PICTURES))) return [element];
    const frame = grown(rect(element), EDGE);
    return [...element.ownerSVGElement.querySelectorAll(SHAPES)]
      .filter(shape => within(rect(shape), frame) && paints(shape).length && painted(shape)).slice(0, MOST_SAMPLED);
  }

  function spotOn(element) {
    const centre = middle(rect(element));
    if (!element.matches(SHAPES) || covers(element, [centre])[0]) return centre;
    const spots = [...grid(rect(element), 5), ...outline(element, 8).slice(1)];
    return spots[covers(element, spots).indexOf(true)] ?? centre;
  }

  // What lies over and under it

  const everythingHit = new CSSStyleSheet();
  everythingHit.replaceSync("@layer { *, ::before, ::after { pointer-events: auto !important } }");

  // Inside this, hit tests also find sheets that let the pointer through.
  function seeingAll(work) {
    document.adoptedStyleSheets.push(everythingHit);
    try { return work(); } finally { document.adoptedStyleSheets.pop(); }
  }

  const hasPseudoLayer = element => ["::before", "::after"].some(pseudo => {
    const { content, position } = style(element, pseudo);
    return content !== "none" && /absolute|fixed/.test(position);
  });

  function isClear(element) {
    if (!painted(element)) return true;
    const { backgroundColor, backgroundImage, backdropFilter } = style(element);
    if (element.matches(PICTURES)) return false;
    if (inDrawing(element)) return !paints(element).length;
    return !rgba(backgroundColor)[3] && backgroundImage === "none" && backdropFilter === "none" && !hasPseudoLayer(element)
      && element.clientWidth >= rect(element).width - 2 * EDGE;
  }

  // The elements at a point, over this one and under it. Null if it is not there itself.
  function layersAt(element, point) {
    const stack = document.elementsFromPoint(...point), index = stack.indexOf(element);
    return index < 0 ? null : { over: stack.slice(0, index).filter(each => !isClear(each)), under: stack.slice(index + 1) };
  }

  const blend = (top, bottom, alpha = 1) =>
    bottom.slice(0, 3).map((level, i) => level + (top[i] - level) * alpha * (top[3] ?? 255) / 255);
  const contrast = (a, b) => Math.max(...[0, 1, 2].map(i => Math.abs(a[i] - b[i])));
  const opacity = element => [...lineage(element)].reduce((total, each) => total * style(each).opacity, 1);

  // The colours that these layers, topmost first, may add up to. Null if there is a picture among them.
  function backgrounds(layers) {
    let colors = [/dark/.test(style(document.documentElement).colorScheme) ? [18, 18, 18] : [255, 255, 255]];
    for (const layer of [...new Set([...layers, document.body ?? [], document.documentElement].flat())].reverse()) {
      const own = style(layer), drawn = inDrawing(layer);
      if (own.backgroundClip.startsWith("text")) continue;
      const base = drawn ? paints(layer)[0] ?? "transparent" : own.backgroundColor;
      if (layer.matches(PICTURES) || /url/.test(base + own.backgroundImage)) return null;
      const alpha = opacity(layer) * (drawn ? own.fillOpacity : 1);
      colors = colors.map(color => blend(rgba(base), color, alpha));
      const stops = own.backgroundImage.match(/(rgba?|color|oklch|oklab)\([^)]*\)/g);
      if (stops) colors = spread(stops.flatMap(stop => colors.map(color => blend(rgba(stop), color, alpha))), MOST_SAMPLED);
    }
    return colors;
  }

  const hasEffects = element => [...lineage(element)].some(each => {
    const { filter, maskImage, mixBlendMode } = style(each);
    return !/^(none|drop-shadow\([^()]*\([^()]*\)[^()]*\))$/.test(filter) || maskImage !== "none" || mixBlendMode !== "normal";
  });

  function standsOut(element, color, under) {
    const own = style(element);
    const alpha = opacity(element) * (inDrawing(element) ? Math.min(own.fillOpacity, own.strokeOpacity) : 1);
    const isClearOn = ground => contrast(blend(rgba(color), ground, alpha), ground) >= CLEAR_CONTRAST;
    // A grid line that happens to pass under the middle of a shape is not its background.
    const enclosing = under.filter(layer => !inDrawing(layer) || within(rect(element), rect(layer)));
    return !hasEffects(element) && [under, enclosing].every(layers => backgrounds(layers)?.every(isClearOn));
  }

  // Hit tests miss what is inert, and a shadow or outline that is wide enough to be a sheet.
  let hasWideShadow;
  function mayBeCoveredUnnoticed() {
    hasWideShadow ??= [...document.querySelectorAll(":not(svg *)")].slice(0, 300).some(element =>
      (element.matches("html, body, body > *") ? [null, "::before", "::after"] : [null]).some(pseudo => {
        const { boxShadow, outlineWidth } = style(element, pseudo);
        return /(?<![\d.])\d{3,}(\.\d+)?px/.test(`${boxShadow} ${outlineWidth}`);
      }));
    return hasWideShadow || [...document.querySelectorAll("[inert]")].some(painted);
  }

  const inkOf = holder => inDrawing(holder) ? paints(holder)[0] ?? "transparent" : style(holder).webkitTextFillColor;

  function plainText({ holder, box }) {
    const layers = layersAt(holder, middle(box));
    if (!layers || layers.over.length || box.height < SMALLEST_TEXT || hasPseudoLayer(holder)) return false;
    return standsOut(holder, inkOf(holder), inDrawing(holder) ? layers.under : [holder, ...layers.under]);
  }

  const isOnTop = ({ holder, box }) => layersAt(holder, middle(box))?.over.length === 0 && opacity(holder) > FAINT;

  const plainMark = element => family(element).some(part => {
    const { width, height } = rect(part), colors = paints(part);
    const layers = colors.length && Math.max(width, height) >= 3 && layersAt(part, spotOn(part));
    return layers && !layers.over.length && colors.some(color => standsOut(part, color, layers.under));
  });

  // Where a correct page may put things out of sight

  let seenAnything = false;

  const hasCaption = element => ["::before", "::after"].some(pseudo => /^"\s*[^"\s]/.test(style(element, pseudo).content));

  // A dialog, a tooltip or a game-over veil has something to say. A sheet over a page that never showed is none of them.
  function isVeiled(element) {
    const dialogs = document.querySelectorAll("dialog[open], [role=dialog], [role=alertdialog]");
    const cover = layersAt(element, spotOn(element))?.over.filter(each => !element.contains(each)) ?? [];
    const speaks = veil => !veil.contains(element) && runs(veil).take(5).some(isOnTop);
    const hasUse = veil => seenAnything || windowShare(veil) < 0.6 || veil.querySelector("button, input, [data-testid]");
    return seenAnything && cover.some(hasCaption)
      || [...dialogs, ...cover, ...cover.map(each => each.parentElement)].some(veil => veil && speaks(veil) && hasUse(veil));
  }

  function isScrolledAway(element, box) {
    const [x, y] = middle(box);
    for (const each of lineage(element)) {
      const isRoot = each === document.documentElement, own = style(each);
      const overflows = isRoot ? [own, style(document.body ?? each)].map(found => found.overflowY).join() : own.overflow;
      if (isRoot ? !/hidden|clip/.test(overflows) : /auto|scroll/.test(overflows)) {
        const view = isRoot ? windowBox() : rect(each), scroller = isRoot ? document.scrollingElement ?? each : each;
        const content = new DOMRect(view.x - scroller.scrollLeft, view.y - scroller.scrollTop, scroller.scrollWidth, scroller.scrollHeight);
        const spot = new DOMRect(x, y, 0, 0);
        if (!within(spot, view) && within(spot, content)) return true;
      }
      if (own.position === "fixed") break;
    }
    return false;
  }

  function isCutOff(element, box = extent(element)) {
    const clips = each => style(each).overflow !== "visible" && !each.matches("html, body");
    return [windowBox(), ...lineage(element).filter(clips).map(rect)].some(frame => !overlap(grown(box, 1), frame));
  }

  const isInView = (element, box) => !isScrolledAway(element, box) && !isCutOff(element, box);

  // Where to look for an element: at its text, if that is what must show.
  function placeOf(element, need) {
    const run = need === "text" && (runsInView(element).next().value ?? runs(element).next().value);
    return run ? [run.holder, run.box] : [element, extent(element)];
  }

  // Examining. What must show of an element is its "text", its own "mark", or just some "sign" that it is there.

  const doubts = [], seenKinds = new Set();
  const corners = box => [box.left, box.top, box.right, box.bottom].map(Math.round);

  // `plan` gives the boxes to look at and the elements to hide. `onSeen` is called if the doubt proves groundless.
  function doubt(element, test, plan, onSeen, expected) {
    doubts.push({ element, plan, onSeen });
    return { id: doubts.length - 1, test, what: describe(element), expected };
  }

  // Gradient text is painted by the ancestor whose background is clipped to it.
  const painter = element => [...lineage(element)].findLast(each => style(each).backgroundClip.includes("text")) ?? element;

  function textPlan(members) {
    const found = members.flatMap(member => [...runs(member).take(3), ...spread([...runsInView(member)], 200)])
      .filter(run => run.box.height >= SMALLEST_TEXT);
    return { boxes: found.map(run => run.box), hide: found.map(run => painter(run.holder)) };
  }

  // A mark may lie behind a small part of the drawing, or on one of its own colour, as a knee does on a leg.
  function markPlan(members) {
    const marks = members.flatMap(member => inDrawing(member) ? marksOf(member) : [member]);
    const company = marks.filter(mark => inDrawing(mark) && opacity(mark) * style(mark).fillOpacity > FAINT).flatMap(mark => {
      const stack = document.elementsFromPoint(...spotOn(mark));
      const isPart = shape => shape.dataset.testid || windowShare(shape) > 0 && windowShare(shape) < 0.15;
      return stack.includes(mark) ? stack.filter(shape => shape.matches(SHAPES) && isPart(shape)) : [];
    });
    return { boxes: marks.map(mark => grown(extent(mark), 2)), hide: [...marks.map(painter), ...company] };
  }

  // An empty square or a hit area needs only the lines of its board, or something drawn under it.
  function signPlan(members, pressed) {
    const [first] = members, all = spread(peers(first), 400);
    // Where no square is empty, squares are pieces. They draw themselves, unless a picture under them does.
    const arePieces = all.every(each => !RESTING.includes(each.dataset.state ?? ""));
    const isOnPicture = () => document.elementsFromPoint(...spotOn(first)).some(each => each.matches(`${PICTURES}, svg`));
    if (arePieces && !pressed && !isOnPicture()) return markPlan([...members, ...all]);
    const places = pressed || first.matches(FIELDS) ? [first.parentElement ?? first] : [];
    const around = text(first) && !first.matches(FIELDS) ? [] : [...places, ...all, ...members];
    return { ...markPlan(members), around: around.map(each => grown(extent(each), 3 * EDGE)) };
  }

  // A wrapper may have no size of its own.
  function extent(element) {
    const hasSize = box => box.width && box.height, own = rect(element);
    return hasSize(own) || inDrawing(element) ? own : family(element).map(rect).find(hasSize) ?? own;
  }

  function kindOf(element, need) {
    const styled = (need === "text" ? runs(element).next().value?.holder : null) ?? element;
    const own = style(styled);
    return [describe(element), need, opacity(styled) < FAINT, ...KIND.map(name => own[name])].join();
  }

  function isPlain(element, need) {
    return runsInView(element).take(10).some(plainText) || need !== "text" && plainMark(element);
  }

  // Elements of one hook and style are judged as one: it is enough that any of them shows.
  function examineKind(kind, found, need, { pressed, measured }) {
    const [first] = found, others = spread(peers(first), MOST_SAMPLED).filter(each => !found.includes(each) && painted(each));
    const members = [...found, ...others.filter(each => kindOf(each, need) === kind)];
    const inView = members.values().filter(each => isInView(...placeOf(each, need))).take(MOST_KINDS).toArray();
    const onSeen = () => { seenKinds.add(kind); seenAnything = true; };
    const witnesses = [...inView, ...need === "sign" && !text(first) ? others.slice(0, 6) : []];
    if (!mayBeCoveredUnnoticed() && witnesses.some(each => isPlain(each, need))) return onSeen();
    if (inView.length && isVeiled(inView[0])) return;
    const scrolls = !inView.length && isScrolledAway(...placeOf(first, need));
    if (scrolls) {
      const holder = runs(first).next().value?.holder;
      if (holder ? standsOut(holder, inkOf(holder), [...lineage(holder)]) : opacity(first) > FAINT) return;
    } else if (!inView.length && (measured || others.some(each => !isCutOff(each)))) return;
    const plan = { text: textPlan, mark: markPlan, sign: signPlan }[need];
    const expected = need === "text" ? "its text to be legible on screen" : "it to be drawn on screen";
    return doubt(first, need, () => {
      if (scrolls) first.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
      return plan(inView.length ? inView : members, pressed);
    }, onSeen, expected);
  }

  // Each of `wanted` is an element and what must show of it. Returns the doubts.
  function examine(wanted, options = {}) {
    const kinds = [...Map.groupBy(wanted, ([element, need]) => kindOf(element, need))]
      .filter(([kind]) => !seenKinds.has(kind)).slice(0, MOST_KINDS);
    if (!kinds.length) return [];
    return seeingAll(() => kinds.map(([kind, group]) => examineKind(kind, group.map(([element]) => element), group[0][1], options)))
      .filter(Boolean);
  }

  const TEXT_READERS = ["text", "lines", "value", "runs"], PRESSES = ["aim", "focus", "approach"];
  const MEASURES = ["box", "outline", "covers", "area", "rotation", "scale", "strokeWidth", "color"];
  const SIGHTINGS = ["present", "visible", "attr", "square", "checked", "look"];

  function needOf(element, reader, args) {
    const { width, height } = extent(element), own = style(element);
    // A see-through field stands over the real picture of its value.
    const isStandIn = element.matches(FIELDS) && (opacity(element) < FAINT && opacity(element.parentElement) >= FAINT
      || !rgba(own.webkitTextFillColor)[3] || element.matches("[type=range], [type=color], [type=file]"));
    if (TEXT_READERS.includes(reader) || reader === "square" && !args[0]) {
      return !text(element) ? null : isStandIn ? "sign" : "text";
    }
    if (![...PRESSES, ...MEASURES, ...SIGHTINGS].includes(reader) || element === document.documentElement) return null;
    if (inDrawing(element)) {
      const isSliver = Math.min(width, height) < 1 && (own.stroke === "none" || Math.max(width, height) < 1);
      // In a page, a drawing's shape may be an empty square of a board.
      const isMark = !document.body && [...MEASURES, "present", "visible"].includes(reader);
      return isSliver ? null : isMark ? "mark" : "sign";
    }
    if (width && height) return "sign";
    // What is empty may well take no room, but a square on a board has to.
    return reader === "square" && !element.textContent && element.dataset.state !== "empty" ? "mark" : null;
  }

  function forReading(found, reader, args) {
    const wanted = spread(found, MOST_SAMPLED).map(element => face(element) ?? element)
      .map(element => [element, needOf(element, reader, args)]).filter(([, need]) => need);
    const unsettled = examine(wanted, { pressed: PRESSES.includes(reader), measured: MEASURES.includes(reader) });
    // One match that shows is enough to be visible.
    return reader === "visible" && wanted.some(each => seenKinds.has(kindOf(...each))) ? [] : unsettled;
  }

  // Two lists of doubts. A page opens blank if all of either list hold: none of its text shows, or none of its hooks.
  function opening(hooks) {
    const root = document.body ?? document.documentElement;
    const hasText = (root.innerText ?? root.querySelector("text")?.textContent)?.trim();
    const shown = hooks.flatMap(name => inspect.find([{ css: `[data-testid="${name}"]`, index: 0 }]))
      .map(face).filter(element => needOf(element, "aim"));
    return seeingAll(() => {
      const trusted = !mayBeCoveredUnnoticed();
      const ofText = !hasText || trusted && runsInView(root).take(MOST_SAMPLED).some(plainText) ? []
        : [doubt(root, "text", () => textPlan([root, ...shown]), () => {}, "")];
      seenAnything = trusted && shown.some(element => isPlain(element, "sign"));
      if (seenAnything) return [ofText, []];
      const ofHooks = shown.slice(0, 3).map(element => examineKind(kindOf(element, "sign"), [element], "sign", {}));
      return [ofText, ofHooks.every(Boolean) ? ofHooks : []];
    });
  }

  // The steps of a test by screenshots

  let trial;

  // A live page may have gone on to another document, where the doubt is unknown.
  function begin(id) {
    if (!doubts[id]) return null;
    const { element, plan } = doubts[id];
    const scrolled = [...lineage(element)].map(each => [each, each.scrollLeft, each.scrollTop]);
    const { boxes, hide = [], around = [] } = seeingAll(plan);
    trial = { scrolled, hide: [...new Set(hide)], masks: [] };
    return { boxes: boxes.map(corners), around: around.map(corners) };
  }

  // An animation changes neither the document nor the layout, and sets off no transition.
  function hide() {
    const hidden = { opacity: [0, 0], filter: ["opacity(0)", "opacity(0)"] };
    if (trial) trial.masks = trial.hide.map(element => element.animate(hidden, { duration: 1e9 }));
  }

  // Returns whether the test counts. It does not if a live page replaced the element meanwhile.
  function end(id, seen) {
    if (!doubts[id] || !trial) return false;
    for (const mask of trial.masks) mask.cancel();
    for (const [each, left, top] of trial.scrolled) {
      if (each.scrollLeft !== left || each.scrollTop !== top) each.scrollTo({ left, top, behavior: "instant" });
    }
    if (seen) doubts[id].onSeen();
    return doubts[id].element.isConnected;
  }

  globalThis.paint = {
    forReading, opening, begin, hide, end, doubt, isPlain, MEASURES, RESTING,
    seeingAll, isVeiled, isCutOff, peers, family, extent, grown, overlap, contrast, middle,
    ownMark: element => doubt(element, "mark", () => {
      element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
      return { boxes: [grown(extent(element), 2)], hide: [painter(element)] };
    }, () => {}, ""),
  };
})()
