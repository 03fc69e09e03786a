from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

FULL = "x" * 16
BEAT = {"kick": "x.x.xx..x.x.x..x", "snare": ".x.x..xx.x", "hat": "xxx.xxx.xxx.xxx", "clap": "x..x..x..x..x..x"}


def pad(track, step):
    return hook("pad", track=track, step=step)


def playhead(ui, track="kick"):
    return ui.attrs(hook("pad", track=track, current=True), "data-step").map(lambda steps: list(map(int, steps)))


async def at(ui, ms, step):
    await ui.advance(ms - ui.elapsed)
    await playhead(ui).equals([step])


async def hits(ui, **wanted):
    seen = {track: await ui.number(hook("hits", track=track)) for track in wanted}
    expect(seen, "the counts").equals(wanted)


class Machine(Rules):
    """Steps name a control and its values, as in "pad hat 3". Each is taken in the middle of a step, and lasts three."""

    def __init__(self):
        self.pads = {(track, str(step)) for track in BEAT for step, mark in enumerate(BEAT[track]) if mark == "x"}
        self.sliders, self.switches = {"tempo": 120, "swing": 0}, {"mute": set(), "solo": set()}
        self.lengths, self.hits = dict.fromkeys(BEAT, 16), dict.fromkeys(BEAT, 0)
        self.playing, self.step, self.rest = False, -1, 0

    def begin_step(self):
        """Returns its length."""
        self.step += 1
        for track in (self.switches["solo"] or set(BEAT)) - self.switches["mute"]:
            self.hits[track] += (track, str(self.step % self.lengths[track])) in self.pads
        return 15_000 / self.sliders["tempo"] * (1 + self.sliders["swing"] / 100 * (-1) ** self.step)

    def steps(self, random):
        yield from ["tempo 75", "play"]
        while True:
            for _ in range(4):
                track = random.choice(list(BEAT))
                changes = [f"pad {track} {random.randrange(6)}", f"length {track} {random.choice([1, 5, 7, 12])}"]
                changes += [f"tempo {random.choice([60, 75, 100])}", f"swing {random.choice([0, 20, 40])}"]
                yield from random.sample([*changes, f"mute {track}", f"solo {track}"], 4)
            yield from ["play", "play"]

    async def open(self, ui):
        await ui.goto("?" + "&".join(f"{track}={marks}" for track, marks in BEAT.items()))

    async def take(self, ui, step):
        control, *values = step.split()
        if control == "play":
            await ui.click(control)
            self.playing = not self.playing
            if self.playing:
                self.step, self.rest, self.hits = -1, 0, dict.fromkeys(BEAT, 0)
        elif control == "pad":
            if int(values[1]) < self.lengths[values[0]]:  # A page may disable the pads beyond a track's length.
                await ui.click(pad(*values))
                self.pads ^= {tuple(values)}
        elif control == "length":
            await ui.select(hook(control, track=values[0]), values[1])
            self.lengths[values[0]] = int(values[1])
        elif control in self.sliders:
            await ui.select(control, values[0])
            self.sliders[control] = int(values[0])
        else:
            await ui.click(hook(control, track=values[0]))
            self.switches[control] ^= set(values)
        if not self.playing:
            await ui.advance(400)
            return
        lengths = [self.begin_step() for _ in range(3)]
        await ui.advance(self.rest + sum(lengths) - lengths[-1] / 2)
        self.rest = lengths[-1] / 2

    async def expect_shown(self, ui):
        for track, length in self.lengths.items():
            await playhead(ui, track).equals([self.step % length] if self.playing else [])
        await hits(ui, **self.hits)


@scene(query="?kick=x...x...x..xx...&snare=....x.......x...&hat=x.xxx.x.x.xx&clap=.......x......x")
async def playing(ui):
    await ui.select(hook("length", track="hat"), 12)
    await ui.click("play")
    await ui.advance(2800)


@check(critical=True, query="?kick=x...x&hat=..x")
async def plays_the_pattern_in_a_loop(ui):
    """Step 0 sounds at once, steps take 125 ms, and the highlighted playhead comes round again."""
    plain = await ui.picture(pad("kick", 3))
    await ui.click("play")
    await at(ui, 60, 0)
    await hits(ui, kick=1, hat=0)
    await at(ui, 440, 3)
    await ui.picture(pad("kick", 3)).differs_from(plain)
    await at(ui, 2190, 1)
    await hits(ui, kick=3, hat=1, snare=0)


@check(critical=True, query=f"?kick={FULL}")
async def a_new_tempo_applies_from_the_next_step(ui):
    """Halving the tempo in the middle of step 2 leaves its end at 375 ms, and step 3 takes 250 ms."""
    await ui.click("play")
    await at(ui, 300, 2)
    await ui.select("tempo", 60)
    for ms, step in [(340, 2), (410, 3), (590, 3), (660, 4)]:
        await at(ui, ms, step)
    await hits(ui, kick=5)


@check(query="?kick=x")
async def the_beat_does_not_drift(ui):
    """After 20 s at a tempo of 190, step 253 is playing."""
    await ui.select("tempo", 190)
    await ui.click("play")
    await at(ui, 20_013, 253 % 16)
    await hits(ui, kick=16)


@check
async def swing_delays_the_odd_steps(ui):
    """At tempo 60 with a swing of 40, steps take 350 and 150 ms in turn."""
    await ui.select("tempo", 60)
    await ui.select("swing", 40)
    await ui.click("play")
    for ms, step in [(310, 0), (390, 1), (540, 2), (810, 2), (890, 3)]:
        await at(ui, ms, step)


@check(critical=True, query=f"?kick={FULL}&snare={FULL}")
async def mute_silences_but_keeps_time(ui):
    """A muted track's playhead moves on without sounding, and it sounds again when unmuted."""
    await ui.click("play")
    await at(ui, 190, 1)
    await ui.click(hook("mute", track="kick"))
    await at(ui, 690, 5)
    await ui.click(hook("mute", track="kick"))
    await at(ui, 940, 7)
    await hits(ui, kick=4, snare=8)


@check(query=f"?kick={FULL}&snare={FULL}&hat={FULL}")
async def solo_silences_the_others(ui):
    """Solos add up, Mute beats Solo, and a muted solo still silences the rest."""
    for name, track in [("solo", "kick"), ("solo", "snare"), ("mute", "snare")]:
        await ui.click(hook(name, track=track))
    await ui.click("play")
    await at(ui, 190, 1)
    await ui.click(hook("solo", track="kick"))
    await at(ui, 440, 3)
    await ui.click(hook("solo", track="snare"))
    await at(ui, 565, 4)
    await hits(ui, kick=3, snare=0, hat=1)


@check(query="?hat=x...x")
async def short_tracks_loop_on_their_own(ui):
    """A track of length 3 runs across the bar line, and never plays the pad beyond its length."""
    await ui.select(hook("length", track="hat"), 3)
    await ui.click("play")
    await at(ui, 2190, 1)
    await playhead(ui, "hat").equals([2])
    await hits(ui, hat=6)


@check(query="?hat=........x")
async def a_new_length_follows_the_step_count(ui):
    """After a change of length the playhead is at step modulo length, and hidden pads come back."""
    await ui.click("play")
    await at(ui, 815, 6)
    await ui.select(hook("length", track="hat"), 5)
    await at(ui, 940, 7)
    await playhead(ui, "hat").equals([2])
    await ui.select(hook("length", track="hat"), 16)
    await at(ui, 1065, 8)
    await hits(ui, hat=1)


@check(query=f"?kick={FULL}")
async def stop_and_play_start_over(ui):
    """Stopping hides the playhead and keeps the counts; Play starts from 0 at the same pace."""
    await ui.click("play")
    await at(ui, 440, 3)
    await ui.click("play")
    await ui.advance(560)
    await playhead(ui).equals([])
    await hits(ui, kick=4)
    for _ in range(3):
        await ui.advance(300)
        await ui.click("play")
    await at(ui, 2215, 2)
    await hits(ui, kick=3)


@check(query="?kick=..x")
async def pads_can_be_edited_while_playing(ui):
    """Edits by mouse and keyboard are heard when the playhead arrives, and the pad keeps the focus."""
    await ui.click("play")
    await ui.click(pad("kick", 2))
    await ui.focus(pad("clap", 4))
    await at(ui, 190, 1)
    await ui.press("Enter")
    await at(ui, 690, 5)
    await hits(ui, kick=0, clap=1)
    await ui.checked(pad("clap", 4)).is_true()
    await ui.focused(pad("clap", 4)).is_true()


@check
async def opens_with_the_given_controls(ui):
    """There are 64 pads, all off, which light when pressed, and the sliders and lengths have the given ranges."""
    for track in BEAT:
        await ui.attrs(hook("pad", track=track), "data-step").equals([str(step) for step in range(16)])
        await ui.options(hook("length", track=track)).map(len).equals(16)
    await ui.attrs("pad", "aria-pressed").map(set).equals({"false"})
    dark = await ui.picture(pad("snare", 5))
    await ui.click(pad("snare", 5))
    for slider, values in {"tempo": ["120", "60", "61", "240"], "swing": ["0", "0", "1", "50"]}.items():
        await ui.value(slider).equals(values[0])
        await ui.focus(slider)
        for key, value in zip(["Home", "ArrowRight", "End"], values[1:], strict=True):
            await ui.press(key)
            await ui.value(slider).equals(value)
    await ui.hover("play")
    await ui.picture(pad("snare", 5)).differs_from(dark)


@check(critical=True)
async def a_long_run_follows_the_rules(ui):
    """Through 55 changes while playing, every track's playhead and count follow the rules."""
    await play_against(ui, Machine, steps=55)
