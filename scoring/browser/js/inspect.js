// Runs in an isolated world, where the page's scripts cannot change what the DOM reports.
(() => {
  const style = (element, pseudo) => getComputedStyle(element, pseudo);
  const rect = element => element.getBoundingClientRect();
  const tidy = text => text.replace(/\s+/g, " ").trim();
  const isField = element => element.matches("input, textarea, select");
  const lineage = function* (element) { for (; element; element = element.parentElement) yield element; };
  const describe = element => element.closest("[data-testid]")?.dataset.testid ?? `<${element.localName}>`;

  // What is visible

  function facesAway(element) {
    let matrix = new DOMMatrix();
    for (const each of lineage(element)) matrix = new DOMMatrix(style(each).transform).multiply(matrix);
    return matrix.m33 < 0;
  }

  function hidesContent(element) {
    const { overflow, backfaceVisibility, display } = style(element);
    if (backfaceVisibility === "hidden" && facesAway(element)) return true;
    if (overflow === "visible" || display === "contents" || element.matches("html, body, svg")) return false;
    const { width, height } = rect(element);
    return width <= 1 || height <= 1;
  }

  function painted(element) {
    if (style(element).display === "contents") return painted(element.parentElement);
    if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
    if (element.closest("defs, symbol, clipPath, mask, pattern, marker")) return false;
    for (const each of lineage(element)) {
      if (hidesContent(each) || style(each).display === "none") return false;
      if (style(each).position === "fixed") break;
    }
    return true;
  }

  // A styled checkbox or file input is often hidden behind its label, or transparent on top of a picture.
  function face(element) {
    if (painted(element)) return element;
    if (!element.matches("input, select")) return null;
    const transparent = element.checkVisibility({ visibilityProperty: true }) && painted(element.parentElement);
    if (transparent && rect(element).width > 1) return element;
    return element.matches("[type=checkbox], [type=radio], [type=file]") ? [...element.labels].find(painted) : null;
  }

  // Whether two flex items read as one word, as the "01:05" and ".23" of a stopwatch do.
  function touch(...nodes) {
    if (nodes.some(node => node.firstElementChild)) return false;
    const [left, right] = nodes.map(node => {
      const range = new Range();
      range.selectNodeContents(node);
      return range.getBoundingClientRect();
    });
    const sameLine = left.top < right.bottom && right.top < left.bottom;
    return sameLine && Math.abs(right.left - left.right) < 0.15 * Math.min(left.height, right.height);
  }

  function rawText(element) {
    if (element.matches("select")) return element.selectedOptions[0]?.label ?? "";
    if (isField(element)) return element.matches("[type=checkbox], [type=radio]") ? "" : element.value;
    const own = style(element), inked = own.fontSize !== "0px" && own.visibility === "visible"
      && (own.color !== "rgba(0, 0, 0, 0)" || element instanceof SVGElement || parseFloat(own.webkitTextStrokeWidth) > 0
        || lineage(element).some(each => style(each).backgroundClip.includes("text")));
    let text = "", previous = null;
    for (const node of element.childNodes) {
      if (own.display.endsWith("flex") && node.textContent.trim() && !(node instanceof Comment)) {
        if (node instanceof Element && !painted(node)) continue;
        const piece = node instanceof Element ? rawText(node) : inked ? node.data : "";
        text = previous && touch(previous, node) ? text.trimEnd() + piece.trimStart() : `${text}\n${piece}`;
        previous = node;
      } else if (node instanceof Text) text += inked ? node.data : "";
      else if (node.localName === "br") text += "\n";
      else if (node instanceof Element && !node.matches("title, desc, style, script") && painted(node)) {
        const inline = style(node).display.startsWith("inline") && !node.matches("text, tspan[x], tspan[dy], button");
        text += inline ? rawText(node) : `\n${rawText(node)}\n`;
      }
    }
    return text;
  }
  const text = element => tidy(rawText(element));

  function find(steps, hidden) {
    let found = [document];
    for (const step of steps) {
      found = [...new Set(found.flatMap(parent => [...parent.querySelectorAll(step.css)]))];
      if (!hidden) found = found.filter(face);
      if (step.text != null) found = found.filter(element => text(element) === step.text);
      if (step.containing != null) found = found.filter(element => text(element).includes(step.containing));
      if (step.index != null) found = found.length ? [found.at(step.index)].filter(Boolean) : [];
    }
    return found;
  }

  // Geometry, in viewport pixels

  const SHAPES = "path, rect, circle, ellipse, line, polyline, polygon";
  const shapes = element => element.matches(SHAPES) ? [element] : [...element.querySelectorAll(SHAPES)].filter(painted);
  const onScreen = (element, point) => {
    const { x, y } = new DOMPoint(point.x, point.y).matrixTransform(element.getScreenCTM());
    return [x, y];
  };

  function matrix(element) {
    if (element.getScreenCTM) return element.getScreenCTM();
    let total = new DOMMatrix();
    for (const each of lineage(element)) {
      total = new DOMMatrix().rotate(parseFloat(style(each).rotate) || 0).multiply(new DOMMatrix(style(each).transform)).multiply(total);
    }
    return total;
  }
  const scale = element => { const { a, b, c, d } = matrix(element); return Math.sqrt(Math.abs(a * d - b * c)); };

  function outline(element, count) {
    if (!(element instanceof SVGElement) || !shapes(element).length) {
      const { left, top, right, bottom } = rect(element);
      return [[left, top], [right, top], [right, bottom], [left, bottom]];
    }
    return shapes(element).flatMap(shape => {
      const length = shape.getTotalLength();
      if (!length && shape.matches("path, polyline, polygon")) return [];
      return Array.from({ length: count }, (_, i) => onScreen(shape, shape.getPointAtLength(length * i / (count - 1))));
    });
  }

  // The browser gives a turned shape the box around its turned box, which is too large.
  function box(element) {
    const turned = element instanceof SVGElement && !element.querySelector("text, use, image")
      && shapes(element).some(shape => Math.abs(shape.getScreenCTM().b) > 1e-6);
    const points = turned ? outline(element, 241) : [];
    const { x, y, width, height } = rect(element);
    if (!points.length) return [x, y, width, height];
    const xs = points.map(point => point[0]), ys = points.map(point => point[1]);
    const left = xs.reduce((a, b) => Math.min(a, b)), top = ys.reduce((a, b) => Math.min(a, b));
    return [left, top, xs.reduce((a, b) => Math.max(a, b)) - left, ys.reduce((a, b) => Math.max(a, b)) - top];
  }

  function covers(element, points) {
    if (!(element instanceof SVGElement) || !shapes(element).length) {
      const { left, top, right, bottom } = rect(element);
      return points.map(([x, y]) => x >= left && x <= right && y >= top && y <= bottom);
    }
    const tests = shapes(element).map(shape => {
      if (!scale(shape)) return () => false;
      const inverse = shape.getScreenCTM().inverse(), { fill, stroke } = style(shape);
      return ([x, y]) => {
        const point = new DOMPoint(x, y).matrixTransform(inverse);
        return fill !== "none" && shape.isPointInFill(point) || stroke !== "none" && shape.isPointInStroke(point);
      };
    });
    return points.map(point => tests.some(test => test(point)));
  }

  function grid({ left, top, width, height }, side) {
    return Array.from({ length: side * side }, (_, i) =>
      [left + width * (i % side + 0.5) / side, top + height * (Math.floor(i / side) + 0.5) / side]);
  }

  // Where a user would point: the spot nearest the middle at which the element is on top.
  function aim(element, at) {
    element = face(element);
    const spot = () => { const box = rect(element); return [box.left + box.width * (at?.[0] ?? 0.5), box.top + box.height * (at?.[1] ?? 0.5)]; };
    const hits = point => element.contains(document.elementFromPoint(...point));
    if (!hits(spot())) element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    // At the edge of the window it may be under a sticky header or footer.
    const sticks = cover => cover && [...lineage(cover)].some(each => /sticky|fixed/.test(style(each).position));
    if (!hits(spot()) && sticks(document.elementFromPoint(...spot()))) element.scrollIntoView({ block: "center", behavior: "instant" });
    const middle = spot(), away = ([x, y]) => Math.hypot(x - middle[0], y - middle[1]);
    if (at || hits(middle)) return { point: middle };
    const spots = [...grid(rect(element), 11), ...outline(element, 21)].sort((a, b) => away(a) - away(b));
    const firmly = ([x, y]) => [[0, 0], [2, 0], [-2, 0], [0, 2], [0, -2]].every(([dx, dy]) => hits([x + dx, y + dy]));
    const point = spots.find(firmly) ?? spots.find(hits);
    if (point) return { point };
    const cover = document.elementFromPoint(...middle);
    return { point: spots[covers(element, spots).indexOf(true)] ?? middle, cover: cover ? describe(cover) : "the edge of the window" };
  }

  // Colour

  let pen;
  function rgba(color) {
    const plain = color.match(/^rgba?\((\d+), (\d+), (\d+)(, 0)?\)$/);
    if (plain) return plain[4] ? [0, 0, 0, 0] : [+plain[1], +plain[2], +plain[3], 255];
    pen ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    pen.clearRect(0, 0, 1, 1);
    pen.fillStyle = "transparent";
    pen.fillStyle = color;
    pen.fillRect(0, 0, 1, 1);
    return [...pen.getImageData(0, 0, 1, 1).data];
  }

  function color(element, property) {
    if (element instanceof SVGElement) {
      const shape = style(shapes(element)[0] ?? element);
      const paint = shape.getPropertyValue(property ?? (shape.fill === "none" || element.matches("line") ? "stroke" : "fill"));
      const stop = document.getElementById(paint.match(/#([^")]+)/)?.[1])?.querySelector("stop");
      return rgba(stop ? style(stop).stopColor : paint);
    }
    if (property) return rgba(style(element).getPropertyValue(property));
    return [...lineage(element)].map(each => rgba(style(each).backgroundColor)).find(found => found[3]) ?? [255, 255, 255, 255];
  }

  const LOOKS = ["color", "backgroundColor", "backgroundImage", "borderColor", "borderStyle", "borderWidth", "outline",
    "boxShadow", "opacity", "filter", "fontWeight", "fontStyle", "textDecorationLine", "fill", "fillOpacity", "stroke",
    "strokeWidth", "strokeOpacity", "strokeDasharray", "content", "visibility", "display"];
  function look(element) {
    const styles = [element, ...element.querySelectorAll("*")].flatMap(each =>
      [null, "::before", "::after"].map(pseudo => { const found = style(each, pseudo); return LOOKS.map(name => found[name]); }));
    let hash = 0;
    for (const letter of styles.join()) hash = Math.imul(hash, 31) + letter.charCodeAt(0) | 0;
    return (hash >>> 0).toString(16);
  }

  // Fields and focus

  const field = element => isField(element) ? element : element.querySelector("input, textarea, select") ?? element;
  const active = () => {
    const element = document.activeElement;
    return element?.matches("body") ? null : element;
  };
  const highlighted = () => document.getElementById(active()?.getAttribute("aria-activedescendant"));

  function checked(element) {
    const input = element.hasAttribute("aria-checked") || element.hasAttribute("aria-pressed") ? element : field(element);
    if (input.indeterminate) return "mixed";
    const state = input.matches("input") ? String(input.checked)
      : input.getAttribute("aria-checked") ?? input.getAttribute("aria-pressed") ?? input.getAttribute("aria-selected");
    return state === "mixed" ? state : state === "true";
  }

  // Leaves a list or slider one step from the wanted value and names the key that takes the last step.
  // The page then gets one trusted change, and none for the values in between.
  function approach(element, wanted) {
    const input = field(element);
    input.focus();
    if (input.matches("select")) {
      const options = [...input.options].filter(option => !option.matches(":disabled") && !option.hidden);
      let index = options.findIndex(option => tidy(option.label) === wanted);
      if (index < 0) index = options.findIndex(option => option.value === wanted);
      if (index < 0) return null;
      if (options[index].selected) return "";
      input.selectedIndex = options[index ? index - 1 : 1]?.index ?? -1;
      return index || options.length === 1 ? "ArrowDown" : "ArrowUp";
    }
    if (input.type !== "range") return null;
    const before = input.value;
    input.value = wanted;
    const goal = input.value;
    if (goal === before) return "";
    if (input.step === "any") return null;
    input.stepDown();
    if (input.value !== goal) return "ArrowUp";
    input.stepUp();
    return "ArrowDown";
  }

  // Editable text

  const textNodes = element => [...element.childNodes].flatMap(node => node instanceof Text ? [node] : textNodes(node));

  const runs = (element, selectors) => textNodes(element).map(({ data, parentElement: parent }) => [data, [
    ...style(parent).fontWeight >= 600 ? ["bold"] : [],
    ...style(parent).fontStyle === "italic" ? ["italic"] : [],
    ...selectors.filter(selector => parent.closest(selector)),
  ]]);

  function selectedEnds(element) {
    const { anchorNode, anchorOffset, focusNode, focusOffset } = getSelection();
    return [[anchorNode, anchorOffset], [focusNode, focusOffset]].map(([node, offset]) => {
      const before = new Range();
      before.selectNodeContents(element);
      const side = node ? before.comparePoint(node, offset) : -1;
      if (side < 0) return null;
      if (!side) before.setEnd(node, offset);
      return [before.toString().length, !side];
    });
  }

  const letters = element => textNodes(element).flatMap(node => Array.from({ length: node.length }, (_, i) => {
    const range = new Range();
    range.setStart(node, i);
    range.setEnd(node, i + 1);
    const { x, y, width, height } = range.getBoundingClientRect();
    return [x, y, width, height];
  }));

  const readers = {
    runs, selectedEnds, letters,
    text, box, outline, covers, aim, color, look, checked, approach, scale,
    lines: element => rawText(element).split("\n").map(tidy).filter(Boolean),
    value: element => field(element).value ?? element.getAttribute("aria-valuenow") ?? text(element),
    attr: (element, name) => element.getAttribute(name),
    style: (element, name) => style(element).getPropertyValue(name),
    tag: element => element.localName,
    square: (element, name) => [element.dataset.row, element.dataset.col, name ? element.getAttribute(name) : text(element)],
    present: () => true,
    visible: element => {
      const { width, height } = rect(face(element));
      return element instanceof SVGElement ? width + height > 0 : width * height > 0 || text(element) !== "";
    },
    enabled: element => !element.matches(":disabled") && !element.closest("[aria-disabled=true], [inert]"),
    focused: element => element.contains(active()) || element.contains(highlighted()),
    reachable: element => !aim(element).cover,
    options: element => [...field(element).options ?? []].map(option => tidy(option.label)),
    selection: element => [field(element).selectionStart, field(element).selectionEnd],
    name: element => tidy(
      (element.getAttribute("aria-labelledby") ?? "").split(/\s+/).map(id => document.getElementById(id)?.textContent ?? "").join(" "))
      || tidy(element.getAttribute("aria-label") ?? element.labels?.[0]?.textContent ?? element.querySelector(":scope > title")?.textContent ?? "")
      || (isField(element) ? "" : text(element)) || element.getAttribute("title") || "",
    area: element => {
      const box = rect(element), points = grid(box, 80);
      return box.width * box.height * covers(element, points).filter(Boolean).length / points.length;
    },
    rotation: element => { const { a, b } = matrix(element); return (Math.atan2(b, a) * 180 / Math.PI + 360) % 360; },
    strokeWidth: element => {
      const shape = shapes(element)[0] ?? element, { stroke, strokeWidth, vectorEffect } = style(shape);
      return stroke === "none" ? 0 : parseFloat(strokeWidth) * (vectorEffect === "none" ? scale(shape) : 1);
    },
    toScreen: (element, [x, y]) => onScreen(element, { x, y }),
    focus: element => { field(element).focus(); return element.contains(active()); },
    fieldType: element => field(element).type ?? "",
    hasFocus: element => element.contains(active()),
  };

  globalThis.inspect = {
    find, face, active, highlighted, describe, rgba, readers, style, rect, lineage, painted, text, outline, covers, grid, SHAPES, LOOKS,
    opening: hooks => [
      document.querySelector("parsererror > div")?.textContent,
      hooks.filter(hook => !document.querySelector(`[data-testid="${hook}"]`)),
    ],
    focusedHook: () => active()?.closest("[data-testid]")?.dataset.testid ?? null,
  };
})()
