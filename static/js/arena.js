// Voting without page loads. The server draws every state; this swaps #ballot, and keeps the address bar in step.

const SLOW_MS = 2_000;
const TIMEOUT_MS = 10_000;

const ballot = () => document.getElementById("ballot");
const picturesIn = (element) => [...element.querySelectorAll("img")];
let nextPair; // A promise of it, from the moment that a reveal is shown.
let busy = false;
let countdown;
let pictureDeadline;

// Talking to the site

const request = (url, options) => fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS), ...options });

async function ballotIn(response) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const element = page.getElementById("ballot");
  if (!element) throw new Error(`The site answered ${response.status}.`);
  // Adopting it starts the download of its pictures.
  return document.adoptNode(element);
}

const load = (url) => request(url).then(ballotIn);

// The site stops serving a picture once its ballot has expired, or its drawing has been hidden or deleted.
async function isStillGood(pair) {
  const asked = picturesIn(pair).map((picture) => request(picture.src, { method: "HEAD", cache: "no-store" }));
  const answers = await Promise.all(asked);
  return answers.length > 0 && answers.every((answer) => answer.ok) && !picturesIn(pair).some(isBroken);
}

// Showing a state

function warn(text) {
  clearInterval(countdown);
  const notice = ballot().querySelector(".notice");
  notice.textContent = text;
  notice.hidden = !text;
}

function show(fresh) {
  clearInterval(countdown);
  ballot().replaceWith(fresh);
  (fresh.querySelector(".primary") ?? fresh).focus({ preventScroll: true });
  fresh.scrollIntoView({ block: "nearest" });
  const parts = [...fresh.querySelectorAll("[data-announce]")];
  if (!parts.length) parts.push(fresh.querySelector("h1"));
  document.getElementById("announcer").textContent = parts.map((part) => part.textContent).join(". ");
  prepare();
}

function prepare() {
  clearTimeout(pictureDeadline);
  const next = ballot().querySelector(".primary[data-next]");
  nextPair = next && load(next.href).catch(() => null);
  if (ballot().querySelector("form")) awaitPictures(ballot());
  showTally();
}

const isLoaded = (picture) => picture.complete && picture.naturalWidth > 0;
const isBroken = (picture) => picture.complete && !picture.naturalWidth;

// A vote on a picture that was never seen would be noise.
function awaitPictures(pair) {
  const pictures = picturesIn(pair);
  let warned = false;
  const complain = (text) => {
    warned = true;
    warn(text);
  };
  const update = () => {
    if (!pair.isConnected) return;
    const ready = pictures.every(isLoaded);
    for (const button of pair.querySelectorAll("button")) button.disabled = !ready;
    if (ready || pictures.some(isBroken)) clearTimeout(pictureDeadline);
    if (ready && warned) warn("");
    if (pictures.some(isBroken)) complain("A picture did not load, so this pair cannot be voted on. Skip it.");
  };
  pictureDeadline = setTimeout(complain, TIMEOUT_MS, "The pictures are slow to load. Wait for them, or skip this pair.");
  for (const picture of pictures) picture.onload = picture.onerror = update;
  update();
}

function waitOut(seconds) {
  const end = Date.now() + seconds * 1000;
  warn("That is the limit for one minute. This pair will keep: vote again in ");
  // Hidden from screen readers, which would otherwise read out every second.
  const clock = Object.assign(document.createElement("b"), { ariaHidden: true });
  const spoken = Object.assign(document.createElement("span"), { className: "visually-hidden" });
  spoken.textContent = `${seconds} seconds.`;
  ballot().querySelector(".notice").append(clock, spoken);
  const tick = () => {
    const left = Math.ceil((end - Date.now()) / 1000);
    clock.textContent = `${left} s.`;
    if (left <= 0) warn("");
  };
  countdown = setInterval(tick, 250);
  tick();
}

// This tab's votes, by number: whether each agreed with the judges, or "" if that cannot be said.
function showTally() {
  let votes;
  try {
    votes = JSON.parse(sessionStorage.getItem("votes") ?? "{}");
    const { vote, agreed } = ballot().querySelector("[data-vote]")?.dataset ?? {};
    if (vote) votes[vote] = agreed;
    sessionStorage.setItem("votes", JSON.stringify(votes));
  } catch {
    return; // Storage is blocked.
  }
  const all = Object.values(votes);
  if (!all.length) return;
  const compared = all.filter(Boolean);
  const agreed = all.filter((one) => one === "yes");
  const judges = compared.length ? `, with the judges on ${agreed.length} of ${compared.length}` : "";
  document.getElementById("tally").textContent = `${all.length} vote${all.length > 1 ? "s" : ""} so far${judges}.`;
}

// What the visitor does

async function vote(form, button) {
  const options = { method: "POST", body: new URLSearchParams(new FormData(form, button)) };
  const send = async () => {
    const response = await request(form.action, options);
    if (response.status === 429) return waitOut(Number(response.headers.get("Retry-After")));
    const fresh = await ballotIn(response);
    if (!form.isConnected) return; // The visitor has gone Back meanwhile.
    history.replaceState(null, "", fresh.dataset.url);
    show(fresh);
  };
  button.classList.add("chosen");
  try {
    // A ballot counts once, so sending it again is safe, and finds out whether the first one arrived.
    await send().catch(send);
  } finally {
    button.classList.remove("chosen");
  }
}

async function advance(link) {
  const preloaded = await nextPair;
  const fresh = preloaded && (await isStillGood(preloaded)) ? preloaded : await load(link.href);
  if (!link.isConnected) return;
  // Only a reveal is worth going Back to.
  if (ballot().querySelector("[data-vote]")) history.pushState(null, "", fresh.dataset.url);
  else history.replaceState(null, "", fresh.dataset.url);
  show(fresh);
}

async function oneAtATime(action, failure) {
  if (busy) return;
  busy = true;
  const element = ballot();
  element.ariaBusy = "true";
  const slow = setTimeout(warn, SLOW_MS, "Waiting for the site to answer…");
  try {
    await action();
  } catch {
    if (element.isConnected) warn(failure);
  } finally {
    clearTimeout(slow);
    element.ariaBusy = null;
    busy = false;
  }
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const failure = "The site did not answer, so your vote may or may not have arrived. Choose again: it counts only once.";
  oneAtATime(() => vote(event.target, event.submitter), failure);
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-next]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  oneAtATime(() => advance(link), "The site did not answer. Try again.");
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  let key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  if (key === " ") key = "Space";
  const control = ballot().querySelector(`[aria-keyshortcuts~="${CSS.escape(key)}"]`);
  const focused = event.target.closest("a, button");
  if (!control || (key === "Enter" && focused && focused !== control)) return;
  event.preventDefault();
  if (!event.repeat) control.click();
});

// Back and Forward ask the site again, since a drawing may have been hidden in the meantime.
async function showAddress() {
  const address = location.href;
  if (new URL(ballot().dataset.url, address).href === address.split("#")[0]) return; // Only the fragment changed.
  const fresh = await load(address).catch(() => null);
  if (address !== location.href) return;
  if (fresh) show(fresh);
  else location.reload();
}
addEventListener("popstate", showAddress);
addEventListener("pageshow", (event) => event.persisted && location.reload());

prepare();
// On a phone, both pictures fit only once the masthead is out of the way.
if (matchMedia("(max-width: 36rem)").matches && ballot().querySelector(".pair")) ballot().scrollIntoView({ block: "nearest" });
