// One reading: its values, and what is in doubt about whether a user could see them. Runs after states.js.
(() => {
  const { find, readers } = inspect;
  const POINTED_AT = /:(hover|active|focus)/, SLIGHT_SHIFT = 8;

  function* styleRules(parent) {
    for (const rule of parent.cssRules ?? []) {
      if (rule instanceof CSSStyleRule) yield rule;
      yield* styleRules(rule);
    }
  }

  // A nested selector, or one with a namespace, cannot be looked up.
  const mayApply = ({ selectorText }) => /[&|]/.test(selectorText) || document.querySelector(selectorText);

  const unscaled = factors => factors.replace(/[\d.]+/g, factor => factor > 1 && factor < 3 ? 1 : factor);
  const unshifted = lengths => lengths.replace(/-?[\d.]+px/g, length => Math.abs(parseFloat(length)) <= SLIGHT_SHIFT ? "0px" : length);
  const AT_REST = {
    scale: unscaled,
    translate: unshifted,
    transform: value => value.replace(/(?<=scale[XY]?\()[^()]*(?=\))/g, unscaled).replace(/(?<=translate[XY]?\()[^()]*(?=\))/g, unshifted),
    r: () => "",
  };

  function withoutTransitions(change) {
    const before = new Set(document.getAnimations());
    change();
    for (const animation of document.getAnimations()) {
      if (animation instanceof CSSTransition && !before.has(animation)) animation.cancel();
    }
  }

  // A shape that grows or lifts under the pointer, or with the focus, is measured as it is at rest.
  function atRest(measure) {
    const sheets = [...document.styleSheets, ...document.adoptedStyleSheets].filter(sheet => !sheet.href || sheet.href.startsWith(`${location.origin}/`));
    const edits = sheets.flatMap(sheet => [...styleRules(sheet)])
      .filter(rule => POINTED_AT.test(rule.selectorText) && mayApply(rule))
      .flatMap(({ style }) => Object.keys(AT_REST).map(name => [style, name, style.getPropertyValue(name), style.getPropertyPriority(name)]))
      .filter(([, name, value]) => AT_REST[name](value) !== value);
    if (!edits.length) return measure();
    withoutTransitions(() => edits.forEach(([style, name, value, priority]) => style.setProperty(name, AT_REST[name](value), priority)));
    try {
      return measure();
    } finally {
      withoutTransitions(() => edits.forEach(([style, ...declaration]) => style.setProperty(...declaration)));
    }
  }

  function read(steps, reader, args, { hidden, first }) {
    const found = find(steps, hidden).slice(0, first ? 1 : 5000);
    const take = () => found.map(element => readers[reader](element, ...args));
    const values = paint.MEASURES.includes(reader) ? atRest(take) : take();
    if (hidden || steps.at(-1).region) return { values, doubts: [] };
    return { values, doubts: [...paint.forReading(found, reader, args), ...states.forReading(steps, found, reader, args)] };
  }

  // Null unless both targets have a match.
  function pair(...targets) {
    const [one, other] = targets.map(steps => find(steps)[0]);
    return one && other ? [states.compare(one, other, "")].filter(Boolean) : null;
  }

  globalThis.reading = {
    read, pair,
    ownMarks: steps => find(steps).slice(0, 10).map(paint.ownMark),
    everyPair: (steps, name) => states.everyPair(find(steps), name),
  };
})()
