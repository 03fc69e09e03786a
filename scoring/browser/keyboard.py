"""Moving the focus as a keyboard user would, for both checks and probes."""

from scoring.browser.tab import Tab
from scoring.browser.targets import Target

MOST_ARROWS = 80


async def press_tab(tab: Tab) -> None:
    """Go to the next Tab stop, even from an editor where Tab indents."""
    await tab.call("keyboard.spareEditor")
    await tab.page.keyboard.press("Tab")


async def arrow_to(tab: Tab, target: Target, settle_ms: float = 0) -> bool:
    """If the target shares a roving Tab stop with what has the focus, go to it by arrow keys."""
    await tab.call("keyboard.startOver")
    for _ in range(MOST_ARROWS):
        key = await tab.call("keyboard.arrowTowards", target.steps)
        if key is None:
            break
        await tab.page.keyboard.press(key)
        await tab.pass_time(settle_ms)
        if any((await tab.call("reading.read", target.steps, "focused", [], {}))["values"]):
            return True
    return False
