"""The implicit probes: qualities that no brief asks for and every user expects."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from playwright.async_api import FloatRect

from scoring.browser.judgement import ProbeResult
from scoring.browser.keyboard import arrow_to, press_tab
from scoring.browser.tab import SCRIPTS, Tab
from scoring.browser.targets import hook

AXE = (Path(__file__).parent / "vendor" / "axe.min.js").read_text(encoding="utf-8")
PROBES = (SCRIPTS / "probes.js").read_text()
AXE_RULES = {
    "accessible names": [
        "aria-command-name",
        "aria-input-field-name",
        "aria-meter-name",
        "aria-progressbar-name",
        "aria-toggle-field-name",
        "button-name",
        "image-alt",
        "input-button-name",
        "label",
        "link-name",
        "role-img-alt",
        "select-name",
        "svg-img-alt",
    ],
    "contrast": ["color-contrast"],
    "target size": ["target-size"],
}
NAMES = [*AXE_RULES, "keyboard reach", "visible focus", "phone reflow"]
MOST_TAB_STOPS = 200
PHONE_WIDTH = 375
RING_MARGIN = 8


async def probe(tab: Tab) -> list[ProbeResult]:
    await tab.isolated(PROBES)
    return [*await _audit(tab), *await _keyboard(tab), await _reflow(tab)]


def finding(name: str, faults: Collection[str], applies: bool = True) -> ProbeResult:
    if faults:
        return ProbeResult(name=name, passed=False, detail=" ".join(sorted(faults)[:5]))
    return ProbeResult(name=name, passed=True if applies else None)


async def _audit(tab: Tab) -> list[ProbeResult]:
    await tab.isolated(AXE + ";0")  # The 0 keeps Chromium from sending the whole library back as the value.
    audit = await tab.call("probes.audit", [rule for rules in AXE_RULES.values() for rule in rules])
    if tab.visit.task.kind == "svg":
        audit["passed"].append("svg-img-alt")
        if await tab.call("probes.unnamedDrawing"):
            audit["violated"]["svg-img-alt"] = "The drawing has no title or label"
    return [
        finding(
            name,
            [f"{audit['violated'][rule]}." for rule in rules if rule in audit["violated"]],
            applies=any(rule in audit["passed"] for rule in rules),
        )
        for name, rules in AXE_RULES.items()
    ]


async def _keyboard(tab: Tab) -> list[ProbeResult]:
    controls = await tab.call("probes.usable", tab.visit.task.controls)
    unreached, unmarked = list(controls), []
    for _ in range(MOST_TAB_STOPS):
        if not unreached:
            break
        if not await _arrow_to_any(tab, unreached):
            await press_tab(tab)
        await tab.pass_time(0)
        stop = await tab.call("probes.tabStop", unreached)
        if stop["controls"] and not (stop["ring"] or await _focus_shows(tab, stop)):
            unmarked += stop["controls"]
        unreached = [name for name in unreached if name not in stop["controls"]]
        if stop["again"] and not stop["controls"]:
            break
    return [
        finding("keyboard reach", [f"Tab never reaches {name}." for name in unreached], applies=bool(controls)),
        finding("visible focus", [f"Focus does not show on {name}." for name in unmarked], unreached != controls),
    ]


async def _arrow_to_any(tab: Tab, controls: list[str]) -> bool:
    for name in controls:
        if await arrow_to(tab, hook(name)):
            return True
    return False


async def _focus_shows(tab: Tab, stop: dict[str, Any]) -> bool:
    x, y, width, height = stop["box"]
    window = tab.page.viewport_size
    assert window
    if x + width <= 0 or y + height <= 0 or x >= window["width"] or y >= window["height"]:
        return False
    margin = RING_MARGIN
    clip = FloatRect(x=x - margin, y=y - margin, width=width + 2 * margin, height=height + 2 * margin)
    focused = await tab.page.screenshot(clip=clip)
    await tab.call("probes.blur")
    await tab.pass_time(0)
    blurred = await tab.page.screenshot(clip=clip)
    await tab.call("probes.refocus")
    return focused != blurred


async def _reflow(tab: Tab) -> ProbeResult:
    await tab.page.set_viewport_size({"width": PHONE_WIDTH, "height": 700})
    await tab.pass_time(0)
    await tab.pass_time(300)  # Handlers of resize are often debounced.
    fault = await tab.call("probes.overflow")
    return finding("phone reflow", [fault] if fault else [])
