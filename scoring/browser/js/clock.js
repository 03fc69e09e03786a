// Runs in the page's own world before any of its scripts. It replaces time and randomness, and
// leaves one function, __pass, by which the judge lets time go by.
({ paused, epoch, seed, timeless }) => {
  const FRAME = 16, MOST_FRAMES = 4000, SHORT_ANIMATION = 1000, LONGEST_FLOURISH = 3000, LONGEST_STAGGER = 10000;
  const realFrame = requestAnimationFrame.bind(window), report = reportError.bind(window);
  const channel = new MessageChannel(), waiting = [];
  channel.port1.onmessage = () => waiting.shift()();
  // Scroll, resize, close and animation events are delivered with a real frame.
  const nextPaint = () => new Promise(done => realFrame(() => { waiting.push(done); channel.port2.postMessage(0); }));

  const timers = new Map();
  let frames = new Map(), now = 0, animatedTo = 0, lastId = 0, depth = 0, calls = 0, opening = true;

  function schedule(callback, delay, args, repeats) {
    delay = Math.max(delay | 0, repeats || depth > 5 ? 4 : 0);
    const run = typeof callback === "function" ? () => callback.apply(window, args) : () => (0, eval)(callback);
    timers.set(++lastId, { id: lastId, run, at: now + delay, every: repeats ? delay : 0, depth: depth + 1 });
    return lastId;
  }

  function replaceTime() {
    const RealDate = Date, time = () => epoch + Math.floor(now);
    RealDate.now = time;
    window.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
      construct: (target, args, derived) => Reflect.construct(target, args.length ? args : [time()], derived),
      apply: () => new RealDate(time()).toString(),
    });
    performance.now = () => now;
    Object.defineProperty(performance, "timeOrigin", { value: epoch });
    Object.defineProperty(document.timeline, "currentTime", { get: () => now });
    Object.defineProperty(Event.prototype, "timeStamp", {
      get() { return Object.defineProperty(this, "timeStamp", { value: now }).timeStamp; },
    });
    const dates = Intl.DateTimeFormat.prototype, { formatToParts } = dates;
    const format = Object.getOwnPropertyDescriptor(dates, "format").get;
    Object.defineProperty(dates, "format", { get() { return (date = time()) => format.call(this)(date); } });
    dates.formatToParts = function (date = time()) { return formatToParts.call(this, date); };
    if (window.Temporal) {
      const instant = () => Temporal.Instant.fromEpochMilliseconds(time());
      const zoned = (zone = Temporal.Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
      Object.assign(Temporal.Now, {
        instant, zonedDateTimeISO: zoned, plainDateTimeISO: zone => zoned(zone).toPlainDateTime(),
        plainDateISO: zone => zoned(zone).toPlainDate(), plainTimeISO: zone => zoned(zone).toPlainTime(),
      });
    }
    window.setTimeout = (callback, delay, ...args) => schedule(callback, delay, args, false);
    window.setInterval = (callback, delay, ...args) => schedule(callback, delay, args, true);
    window.requestIdleCallback = callback => schedule(callback, 0, [{ didTimeout: false, timeRemaining: () => 50 }]);
    window.clearTimeout = window.clearInterval = window.cancelIdleCallback = id => void timers.delete(+id);
    window.requestAnimationFrame = callback => (frames.set(++lastId, callback), lastId);
    window.cancelAnimationFrame = id => void frames.delete(id);
    scheduler.postTask = (task, options) => new Promise(done => schedule(done, options?.delay, [])).then(task);
    AbortSignal.timeout = delay => {
      const controller = new AbortController();
      schedule(() => controller.abort(new DOMException("signal timed out", "TimeoutError")), delay, []);
      return controller.signal;
    };
  }

  function replaceRandomness() {
    const random = Math.random = () => {  // Mulberry32
      seed = seed + 0x6d2b79f5 | 0;
      let mixed = Math.imul(seed ^ seed >>> 15, seed | 1);
      mixed ^= mixed + Math.imul(mixed ^ mixed >>> 7, mixed | 61);
      return ((mixed ^ mixed >>> 14) >>> 0) / 2 ** 32;
    };
    crypto.getRandomValues = array => {
      new Uint8Array(array.buffer, array.byteOffset, array.byteLength).forEach((_, i, all) => all[i] = random() * 256);
      return array;
    };
    crypto.randomUUID = () => "xxxxxxxx-xxxx-4xxx-axxx-xxxxxxxxxxxx".replace(/x/g, () => (random() * 16 | 0).toString(16));
  }

  // Whether it brings something in: it fades in, or ends where the element belongs.
  function isEntrance(animation) {
    const frames = animation.effect.getKeyframes(), first = frames[0] ?? {}, last = frames.at(-1) ?? {};
    if (first.opacity !== last.opacity) return Number(first.opacity ?? 1) < Number(last.opacity ?? 1);
    if (animation instanceof CSSTransition || "opacity" in last && last.opacity === "0") return false;
    const isHome = value => /^(none|1|0(px)?|((scale[XY]?\(1(, 1)?\)|(translate[XY]?|rotate)\(0\w*%?(, 0px)?\)) ?)+)$/.test(value);
    const moved = ["transform", "translate", "scale", "strokeDashoffset"].filter(name => name in last);
    return !/forwards|both/.test(animation.effect.getTiming().fill) || moved.length > 0 && moved.every(name => isHome(last[name]))
      && last.scale !== "0";
  }

  // Decoration finishes at once. What is left may be timing something, such as how long a notice stays.
  function isDecoration(animation) {
    const { endTime, activeDuration, iterations, direction } = animation.effect.getComputedTiming();
    if (endTime <= SHORT_ANIMATION) return true;
    if (activeDuration > LONGEST_FLOURISH || endTime > LONGEST_STAGGER || iterations !== 1) return false;
    if (opening && endTime <= LONGEST_FLOURISH) return true;
    const glides = animation instanceof CSSTransition && animation.transitionProperty !== "opacity";
    return glides ? timeless && endTime <= LONGEST_FLOURISH : direction === "normal" && isEntrance(animation);
  }

  // SMIL has one timeline for a drawing, so its entrance can be skipped only if nothing else is on it.
  function skipOpeningSmil() {
    const animations = [...document.querySelectorAll("animate, animateTransform, animateMotion")];
    const isBrief = each => {
      if (each.matches("[repeatCount], [repeatDur], [begin*='.end']")) return false;
      try { return each.getSimpleDuration() * 1000 <= LONGEST_FLOURISH; } catch { return false; }
    };
    if (!animations.length || !animations.every(isBrief)) return;
    for (const svg of document.querySelectorAll("svg")) svg.setCurrentTime(svg.getCurrentTime() + LONGEST_STAGGER / 1000);
  }

  // CSS, Web Animations and SMIL are frozen by the judge and follow the virtual clock from here.
  function stepAnimations() {
    const step = now - animatedTo;
    animatedTo = now;
    // All are read before any is changed, since a reading after a change works out every style again.
    const running = document.getAnimations().filter(animation => animation.playState === "running" && animation.playbackRate);
    for (const [animation, finishes] of running.map(animation => [animation, isDecoration(animation)])) {
      if (finishes) {
        animation.finish();
        calls++;
      } else if (step) animation.currentTime += step * animation.playbackRate;
    }
    if (!step || !document.querySelector("animate, animateTransform, animateMotion, set")) return;
    for (const svg of document.querySelectorAll("svg")) {
      if (!svg.ownerSVGElement && !svg.animationsPaused()) svg.setCurrentTime(svg.getCurrentTime() + step / 1000);
      calls++;
    }
  }

  async function call(run) {
    calls++;
    try { run(); } catch (error) { report(error); }
    // Promise chains get to finish between callbacks, as they would between real tasks.
    for (let turn = 0; turn < 24; turn++) await null;
    depth = 0;
  }

  async function runFrame() {
    for (const [id, callback] of [...frames]) if (frames.delete(id)) await call(() => callback(now));
  }

  async function runUntil(end) {
    const frame = Math.max(FRAME, Math.ceil((end - now) / MOST_FRAMES));
    let frameAt = 0, animationSteps = 100;
    for (;;) {
      let next = null;
      for (const timer of timers.values()) if (timer.at <= end && (!next || timer.at < next.at)) next = timer;
      if (frameAt < now || !frameAt) frameAt = (Math.floor(now / frame) + 1) * frame;
      if (frames.size && frameAt < (next ? next.at : end)) {
        now = frameAt;
        frameAt += frame;
        await runFrame();
      } else if (next) {
        now = Math.max(now, next.at);
        if (now > animatedTo && animationSteps-- > 0) stepAnimations();
        if (next.every) next.at = now + next.every; else timers.delete(next.id);
        depth = next.depth;
        await call(next.run);
      } else break;
    }
    now = end;
  }

  async function pass(ms, jump) {
    await nextPaint();
    if (jump) now += ms;
    let end = jump ? now : now + ms;
    calls = 0;
    await runUntil(end);
    // Two frames on the spot bring the picture up to date, even for code that waits a frame to start.
    for (let frame = 0; frame < 2; frame++) {
      await runFrame();
      await runUntil(end);
    }
    if (opening) skipOpeningSmil();
    stepAnimations();
    if (calls) {
      await nextPaint();
      await runUntil(end);
      stepAnimations();
    }
    opening = false;
  }

  if (paused) {
    replaceTime();
    replaceRandomness();
  }
  Object.defineProperty(window, "__pass", { value: pass });
}
