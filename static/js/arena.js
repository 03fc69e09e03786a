// Voting without page loads. The server draws every state; this swaps #ballot and keeps the next pair ready.

const ballot = () => document.getElementById("ballot");
const nextLink = () => ballot().querySelector("[data-next]");
const tally = { votes: 0, compared: 0, agreed: 0 };
// A pair that has waited longer is fetched again: a drawing may have been hidden since.
const FRESH_MS = 30_000;
let upcoming, fetchedAt, busy, countdown;

async function ballotOf(response) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = document.importNode(page.getElementById("ballot"), true);
  await Promise.allSettled([...fresh.querySelectorAll("img")].map((image) => image.decode()));
  return fresh;
}

function preload() {
  fetchedAt = Date.now();
  upcoming = nextLink() && fetch(nextLink().href).then(ballotOf).catch(() => null);
}

function show(fresh) {
  clearInterval(countdown);
  ballot().replaceWith(fresh);
  (fresh.querySelector(".primary") ?? fresh).focus({ preventScroll: true });
  fresh.scrollIntoView({ block: "nearest" });
  const parts = [...fresh.querySelectorAll("[data-announce]")];
  const words = (parts.length ? parts : [fresh.querySelector("h1")]).map((part) => part.textContent).join(". ");
  document.getElementById("announcer").textContent = words;
}

function warn(text) {
  const notice = ballot().querySelector(".notice");
  notice.textContent = text;
  notice.hidden = !text;
}

function waitOut(seconds) {
  const end = Date.now() + seconds * 1000;
  clearInterval(countdown);
  warn("That is the limit for one minute. This pair will keep: vote again in ");
  // Hidden from screen readers, which would otherwise read out every second.
  const clock = Object.assign(document.createElement("b"), { ariaHidden: true });
  const spoken = Object.assign(document.createElement("span"), { className: "visually-hidden" });
  spoken.textContent = `${seconds} seconds.`;
  ballot().querySelector(".notice").append(clock, spoken);
  const tick = () => {
    const left = Math.ceil((end - Date.now()) / 1000);
    clock.textContent = `${left} s.`;
    if (left > 0) return;
    clearInterval(countdown);
    warn("");
  };
  countdown = setInterval(tick, 250);
  tick();
}

function keepTally() {
  const agreed = ballot().querySelector("[data-agreed]")?.dataset.agreed;
  tally.votes += 1;
  tally.compared += Number(agreed !== undefined);
  tally.agreed += Number(agreed === "1");
  const judges = tally.compared ? `, with the judges on ${tally.agreed} of ${tally.compared}` : "";
  document.getElementById("tally").textContent = `${tally.votes} vote${tally.votes > 1 ? "s" : ""} so far${judges}.`;
}

async function vote(form, button) {
  button.classList.add("chosen");
  try {
    const response = await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form, button)) });
    if (response.status === 429) return waitOut(Number(response.headers.get("Retry-After")));
    show(await ballotOf(response));
    if (response.ok) keepTally();
    if (!response.ok || Date.now() - fetchedAt > FRESH_MS) preload();
  } catch {
    clearInterval(countdown);
    warn("The vote did not get through. Try again.");
  } finally {
    button.classList.remove("chosen");
  }
}

async function advance(link) {
  const fresh = await upcoming;
  if (!fresh) return location.assign(link.pathname + link.search);
  show(fresh);
  preload();
}

async function oneAtATime(event, action) {
  event.preventDefault();
  if (busy) return;
  busy = true;
  ballot().ariaBusy = true;
  await action();
  ballot().ariaBusy = busy = false;
}

document.addEventListener("submit", (event) => oneAtATime(event, () => vote(event.target, event.submitter)));

document.addEventListener("click", (event) => {
  // The second half of a double click would land on the next pair's buttons.
  if (event.detail > 1 && event.target.closest("#ballot button")) return event.preventDefault();
  const link = event.target.closest("[data-next]");
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) oneAtATime(event, () => advance(link));
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key === " " ? "Space" : event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const control = ballot().querySelector(`[aria-keyshortcuts~="${CSS.escape(key)}"]`);
  const focused = event.target.closest("a, button");
  if (!control || (key === "Enter" && focused && focused !== control)) return;
  event.preventDefault();
  if (!event.repeat) control.click();
});

preload();
// On a phone, both pictures fit only once the masthead is out of the way.
if (matchMedia("(max-width: 36rem)").matches) ballot().querySelector("form")?.scrollIntoView({ block: "nearest" });
