// Whether states that differ also look different. Runs in the isolated world, after paint.js.
(() => {
  const { style, rect, lineage, painted, face, text, rgba, readers, describe, LOOKS } = inspect;
  const { RESTING, doubt, isPlain, seeingAll, isVeiled, isCutOff, peers, family, extent, grown, overlap, contrast, middle } = paint;
  const STATES = /^(checked|data-state|aria-(pressed|checked|selected|current|sort|disabled))$/;
  const SHAPE = ["transform", "translate", "scale", "rotate", "borderRadius", "clipPath", "maskImage", "textShadow", "fontSize",
    "backgroundSize", "backgroundPosition", "borderBottom", "borderLeft", "d"];
  const COLOR = /(?:rgba?|color|oklch|oklab)\([^)]*\)/g, JUST_NOTICEABLE = 5, MOST_LABELS = 12, MOST_TRIES = 5, NEARBY = 24, RING = 6;

  const valueOf = (element, name) => name === "checked" ? String(readers.checked(element)) : element.getAttribute(name) ?? "";

  function styles(element) {
    const parts = [null, "::before", "::after"].map(pseudo => [pseudo, style(element, pseudo)]);
    return parts.filter(([pseudo, found]) => !pseudo || found.content !== "none")
      .map(([pseudo, found]) => [...LOOKS, ...SHAPE, ...pseudo ? ["inset", "width", "height"] : []].map(name => found[name]));
  }

  // Everything that styles can tell about how these elements look from where `origin` is.
  const appearance = (elements, origin) => elements.map(each => {
    const { x, y } = rect(each), from = rect(origin);
    const native = each.matches("input") && painted(each) && style(each).appearance !== "none" && [each.checked, each.indeterminate];
    return [styles(each), native, each.getAttribute("href") ?? each.getAttribute("src"), painted(each) && [x - from.x, y - from.y].map(Math.round)];
  }).join();
  const ownLook = element => appearance(family(face(element)), face(element));

  // A state may be shown by something beside the element, such as a pill that slides behind tabs.
  function lookAround(element) {
    const shown = face(element), near = grown(rect(shown), NEARBY), ancestors = [...lineage(shown)].slice(1, 4);
    const beside = [...ancestors.at(-1)?.querySelectorAll("*") ?? []].slice(0, 2000).filter(each => overlap(rect(each), near));
    const words = beside.map(each => each.firstElementChild ? "" : each.textContent);
    return beside.some(each => each.matches("canvas")) ? null : [appearance([...ancestors, ...beside.slice(0, 40)], shown), words].join();
  }

  function alike(one, other) {
    if (!one || !other || one.replace(COLOR, "") !== other.replace(COLOR, "")) return false;
    const others = other.match(COLOR);
    return one.match(COLOR).every((color, i) => color === others[i]
      || contrast(rgba(color), rgba(others[i])) < JUST_NOTICEABLE && Math.abs(rgba(color)[3] - rgba(others[i])[3]) < JUST_NOTICEABLE);
  }

  const expectation = (name, ...values) => `${name} ${values.map(value => JSON.stringify(value)).join(" and ")} to look different`;

  // The same styles may have different things drawn over or under them, and different styles may not show. Then pixels decide.
  function compare(one, other, name, onSeen = () => {}) {
    if (text(one) !== text(other)) return onSeen();
    const pair = [one, other].map(face), stylesDiffer = !alike(ownLook(one), ownLook(other));
    // Without text, many a style paints nothing: a colour, or a border of no width.
    const fills = pair.map(each => rgba(each instanceof SVGElement ? style(each).fill : style(each).backgroundColor));
    const mustShow = stylesDiffer && (text(one) || contrast(...fills) > JUST_NOTICEABLE);
    if (mustShow && seeingAll(() => pair.some(each => isPlain(each, "sign")))) return onSeen();
    if (pair.some(each => isCutOff(each)) || seeingAll(() => pair.some(isVeiled))) return;
    const values = [valueOf(one, name), valueOf(other, name)];
    return { ...doubt(one, "pair", () => ({ boxes: pair.map(each => grown(extent(each), stylesDiffer ? RING : 0)) }), onSeen, expectation(name, ...values)), values };
  }

  function nearest(element, candidates) {
    const [x, y] = middle(rect(element));
    const away = other => { const [across, down] = middle(rect(other)); return Math.hypot(across - x, down - y); };
    return candidates.reduce((best, each) => away(each) < away(best) ? each : best);
  }

  const remembered = new Map(), tries = new Map();

  // A long game reads its board at every step, and a state with a label of its own never finds anything to be held against.
  const isWorthTrying = key => (tries.get(key) ?? 0) < MOST_TRIES;
  const tried = key => { tries.set(key, (tries.get(key) ?? 0) + 1); };

  // Each state is held against the resting one under the same label: side by side if both are on show, or else as it was.
  // Two active states may look the same, as a falling piece and a landed one do.
  function examine(element, name) {
    const key = (...parts) => [describe(element), name, ...parts].join("\n");
    const groups = Map.groupBy(peers(element).slice(0, 1000), each => valueOf(each, name));
    const open = [...groups.keys()].filter(value => !RESTING.includes(value) && isWorthTrying(key(value)));
    if (!open.length && !isWorthTrying(key())) return [];
    tried(key());
    const resting = RESTING.flatMap(value => groups.get(value) ?? []).filter(face), labels = Map.groupBy(resting, text);
    for (const [label, [first]] of labels.size > MOST_LABELS ? [] : labels) {
      if (remembered.has(key(label))) continue;
      remembered.set(key(label), { value: valueOf(first, name), look: ownLook(first), around: lookAround(first) });
    }
    return open.map(value => {
      const onSeen = () => { tries.set(key(value), MOST_TRIES); };
      const shown = groups.get(value).filter(face), twin = shown.find(each => labels.has(text(each)));
      if (twin) return compare(twin, nearest(twin, labels.get(text(twin))), name, onSeen);
      const changed = shown.find(each => remembered.has(key(text(each))));
      if (!changed) return tried(key(value));
      const before = remembered.get(key(text(changed)));
      if (!alike(before.look, ownLook(changed)) || !alike(before.around, lookAround(changed))) return onSeen();
      return doubt(changed, "pair", () => ({ boxes: [] }), onSeen, expectation(name, before.value, value));
    }).filter(Boolean);
  }

  // The states that a reading depends on: the one that it reads, and those that its target is narrowed by.
  function forReading(steps, found, reader, args) {
    const selector = steps.at(-1).css, hook = selector.match(/^\[data-testid="[^"]*"\]/)?.[0];
    const element = hook && (found[0] ?? document.querySelector(hook));
    if (!element) return [];
    const isState = (name, value) => STATES.test(name) || name.startsWith("data-") && /^(true|false)$/.test(value);
    const names = [...selector.matchAll(/\[([\w-]+)="([^"]*)"\]/g)].filter(([, name, value]) => isState(name, value)).map(match => match[1]);
    if (reader === "checked") names.push("checked");
    if (reader === "attr" && isState(args[0], element.getAttribute(args[0]))) names.push(args[0]);
    if (reader === "square" && args[0] && !/^data-(row|col)$/.test(args[0])) names.push(args[0]);
    return names.flatMap(name => examine(element, name));
  }

  // A doubt for each two values of an attribute that styles do not tell apart.
  function everyPair(found, name) {
    const groups = [...Map.groupBy(found, each => valueOf(each, name)).values()].slice(0, 12);
    return groups.flatMap(([one], i) => groups.slice(i + 1).flatMap(others => compare(one, nearest(one, others), name) ?? []));
  }

  globalThis.states = { forReading, compare, everyPair };
})()
