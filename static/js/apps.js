// Refreshes the apps pages in place, and loads previews on request. Both pages work without this file.

const REFRESH_MS = 30_000;
const READABLE_SCALE = 0.7;
const live = document.getElementById("live");
const status = document.getElementById("refreshing");
let request = null;
let sizeWasChosen = false;

function copyAttributes(old, fresh) {
  for (const { name } of [...old.attributes]) if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
}

// Makes `old` like `fresh`. It never moves an element, because a frame that moves loads again.
function patch(old, fresh) {
  if (old.isEqualNode(fresh) || old.matches(".stage:has(iframe)")) return;
  copyAttributes(old, fresh);
  for (const node of [...old.childNodes]) if (node.nodeType !== Node.ELEMENT_NODE) node.remove();
  const spare = [...old.children];
  for (const node of [...fresh.childNodes]) {
    const same = (other) => other.nodeName === node.nodeName && other.id === node.id;
    const index = node.id || (spare[0] && same(spare[0])) ? spare.findIndex(same) : -1;
    if (index < 0) {
      old.insertBefore(node, spare[0] ?? null);
    } else {
      for (const passed of spare.splice(0, index)) passed.remove();
      patch(spare.shift(), node);
    }
  }
  for (const left of spare) left.remove();
}

// What the visitor has picked but not yet sent outlives a refresh. A new selection resets it.
function rememberChoices() {
  const ticked = new Set([...live.querySelectorAll(":checked[type=checkbox]")].map((box) => box.value));
  const picked = new Map([...live.querySelectorAll("select")].map((list) => [list.name, list.value]));
  return () => {
    for (const box of live.querySelectorAll("[type=checkbox]")) box.checked = ticked.has(box.value);
    for (const option of live.querySelectorAll("option")) {
      if (picked.get(option.closest("select").name) === option.value) option.selected = true;
    }
  };
}

const resetChoices = () => live.querySelectorAll("form").forEach((form) => form.reset());

async function show(url, { refresh = false, push = false } = {}) {
  request?.abort();
  const own = (request = new AbortController());
  try {
    const response = await fetch(url, { signal: own.signal });
    if (!response.ok) throw new Error(response.statusText);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const settleChoices = refresh ? rememberChoices() : resetChoices;
    patch(live, page.getElementById("live"));
    settleChoices();
    document.title = page.title;
    history[push ? "pushState" : "replaceState"](null, "", live.dataset.address ?? url);
    if (push && url.hash) document.querySelector(url.hash)?.scrollIntoView({ block: "nearest" });
    settle();
  } catch {
    if (own.signal.aborted) return;
    if (refresh) status.textContent = "The site is out of reach, so this may be out of date. Trying again.";
    else location.assign(url);
  } finally {
    if (request === own) request = null;
  }
}

function fit(stage) {
  const frame = stage.querySelector("iframe");
  if (frame?.offsetWidth) frame.style.transform = `scale(${stage.clientWidth / frame.offsetWidth})`;
}
const stages = new ResizeObserver((changes) => changes.forEach(({ target }) => fit(target)));

function settle() {
  stages.disconnect();
  for (const stage of live.querySelectorAll(".stage")) stages.observe(stage);
  const usual = "This page refreshes every 30 seconds.";
  if (status.textContent !== usual) status.textContent = usual;
}

// On a small screen, a desktop preview would be scaled down past reading.
async function showAtReadableSize(stage) {
  const sizes = [...live.querySelectorAll("#sizes a")];
  const current = sizes.findIndex((link) => link.ariaCurrent);
  const readable = sizes.findLastIndex((link) => link.dataset.width * READABLE_SCALE <= stage.clientWidth);
  const best = Math.max(readable, 0);
  if (best < current) await show(new URL(sizes[best].href));
}

async function play(link) {
  const stage = link.closest(".stage");
  const frame = stage.querySelector("template").content.firstElementChild.cloneNode();
  // Keys reach the artifact only if it is focused once it has loaded, since it runs in a process of its own.
  frame.addEventListener("load", () => frame.contentWindow.focus(), { once: true });
  stage.replaceChildren(frame);
  fit(stage);
  if (!sizeWasChosen) await showAtReadableSize(stage);
  stage.scrollIntoView({ block: "nearest" });
}

if (live) {
  // The address names the defaults that were chosen, so that new results never displace a preview.
  if (live.dataset.address) history.replaceState(null, "", live.dataset.address + location.hash);
  settle();
  setInterval(() => document.hidden || request || show(location.href, { refresh: true }), REFRESH_MS);
  addEventListener("popstate", () => show(location.href));

  live.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-stay], a[data-play]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link.closest("#sizes")) sizeWasChosen = true;
    if ("play" in link.dataset) play(link);
    else show(new URL(link.href), { push: true });
  });

  live.addEventListener("submit", (event) => {
    event.preventDefault();
    const url = new URL(event.target.action);
    url.search = new URLSearchParams(new FormData(event.target));
    show(url, { push: true });
  });
}
