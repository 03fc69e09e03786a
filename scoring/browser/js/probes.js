// The page-side half of the implicit probes. Runs in the isolated world, after inspect.js.
(() => {
  const { find, face, active, describe, rgba, readers } = inspect;
  const hooked = name => find([{ css: `[data-testid="${name}"]` }]).filter(readers.enabled);
  const visited = new Set();
  let last = null, exits = 0;

  async function audit(rules) {
    const results = await axe.run(document, { runOnly: rules, resultTypes: ["violations"], selectors: false, elementRef: true, preload: false });
    return {
      passed: results.passes.map(rule => rule.id),
      violated: Object.fromEntries(results.violations.map(rule =>
        [rule.id, `${rule.help}: ${[...new Set(rule.nodes.map(node => describe(node.element)))].slice(0, 5).join(", ")}`])),
    };
  }

  // A control is reached when focus is on it, inside it, or on a widget that manages it, such as a grid.
  function tabStop(controls) {
    const element = active(), again = element !== last && visited.has(element);
    last = element;
    // Focus leaves the page once on each way round. A third time means that nothing takes it.
    if (!element) return { controls: [], again: ++exits > 2 };
    visited.add(element);
    const reaches = control => control.contains(element) || element.contains(control) && element.hasAttribute("tabindex");
    const { outlineStyle, outlineWidth, outlineColor, opacity } = getComputedStyle(element);
    const { x, y, width, height } = (face(element) ?? element).getBoundingClientRect();
    return {
      again,
      controls: controls.filter(name => hooked(name).some(reaches)),
      ring: outlineStyle === "auto" && parseFloat(outlineWidth) > 0 && rgba(outlineColor)[3] > 0 && opacity !== "0" && width > 1,
      box: [x, y, width, height],
    };
  }

  function overflow() {
    const root = document.documentElement, width = root.clientWidth || innerWidth;
    if (root instanceof SVGElement) {
      if (!root.hasAttribute("viewBox")) return "The drawing has no viewBox, so it cannot scale.";
      return root.getBoundingClientRect().width > innerWidth + 1 ? "The drawing keeps a fixed width." : null;
    }
    if (!/width\s*=\s*device-width|initial-scale\s*=\s*1/.test(document.querySelector("meta[name=viewport]")?.content ?? "")) {
      return "There is no viewport meta tag, so a phone shrinks the page.";
    }
    if (root.scrollWidth > width + 1) return `The page is ${root.scrollWidth} px wide in a ${width} px window.`;
    const scrolls = element => element && !element.matches("body") &&
      (/auto|scroll/.test(getComputedStyle(element).overflowX) || scrolls(element.parentElement));
    const cut = find([{ css: "[data-testid]:not(svg *)" }]).find(element => {
      const { left, right } = face(element).getBoundingClientRect();
      return (left < -1 || right > width + 1) && !scrolls(element.parentElement);
    });
    return cut ? `${describe(cut)} is cut off in a ${width} px window.` : null;
  }

  globalThis.probes = {
    audit, tabStop, overflow,
    usable: controls => controls.filter(name => hooked(name).length),
    blur: () => last?.blur(),
    refocus: () => last?.focus(),
    unnamedDrawing: () => document.documentElement instanceof SVGElement &&
      !document.querySelector(":root[aria-label], :root[aria-labelledby], :root > title"),
  };
})()
