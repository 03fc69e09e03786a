// What the judge needs to know to move the focus as a keyboard user would. Runs in the isolated world.
(() => {
  const { find, rect, active, highlighted, readers } = inspect;
  const GROUPS = "[role=toolbar], [role=radiogroup], [role=tablist], [role=grid], [role=listbox], [role=menu], [role=menubar], [role=tree]";
  let tried = new Map();

  // An editor may use Tab to indent. Its handlers are kept from this one press, so that the focus moves on.
  function spareEditor() {
    if (!active()?.matches("textarea") && !active()?.isContentEditable) return;
    addEventListener("keydown", event => event.stopImmediatePropagation(), { capture: true, once: true });
  }

  // Whether `goal` shares the Tab stop that has the focus.
  function roves(goal, from) {
    const isSkipped = goal.matches("[tabindex='-1'], [type=radio]") || goal.querySelector("[tabindex='-1'], [type=radio]") || highlighted();
    const sameHook = from.closest("[data-testid]")?.dataset.testid === goal.dataset.testid;
    const isSibling = goal.parentElement === from.parentElement && from.hasAttribute("tabindex");
    return isSkipped && (sameHook || isSibling || goal.closest(GROUPS)?.contains(from));
  }

  // The likeliest arrow key towards the target that has not yet been tried from here, or null.
  function arrowTowards(steps) {
    const from = highlighted() ?? active();
    const goal = from && find(steps).find(each => readers.enabled(each) && roves(each, from));
    if (!goal) return null;
    const here = rect(from), there = rect(goal);
    const vertical = there.top >= here.bottom - 1 ? ["ArrowDown"] : there.bottom <= here.top + 1 ? ["ArrowUp"] : [];
    const sideways = there.left >= here.right - 1 ? ["ArrowRight"] : there.right <= here.left + 1 ? ["ArrowLeft"] : [];
    const follows = from.compareDocumentPosition(goal) & Node.DOCUMENT_POSITION_FOLLOWING;
    const inOrder = follows ? ["ArrowRight", "ArrowDown"] : ["ArrowLeft", "ArrowUp"];
    // Keyed by place, since a page may draw its elements anew at each key.
    const place = [here.x, here.y].map(Math.round).join(), used = tried.get(place) ?? [];
    const key = [...vertical, ...sideways, ...inOrder].find(each => !used.includes(each)) ?? null;
    tried.set(place, [...used, key]);
    return key;
  }

  globalThis.keyboard = { spareEditor, arrowTowards, startOver: () => { tried = new Map(); } };
})()
