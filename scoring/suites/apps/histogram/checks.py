import itertools

from scoring.browser.charts import boxes_by, expect_ticks, fit_scale
from scoring.browser.checks import check, expect, scene

# In hundredths of a kilogram, so that edges are exact.
WEIGHTS = [0, 20, 25, 30, 40, 40, 45, 50, 50, 55, 60, 60, 60, 65, 70, 70, 75, 80, 85, 90]
WEIGHTS += [100, 100, 110, 120, 120, 140, 175, 190, 200, 200]


def counts_for(bins):
    below = [sum(weight * bins < 200 * edge for weight in WEIGHTS) for edge in range(bins)] + [len(WEIGHTS)]
    return [high - low for low, high in itertools.pairwise(below)]


async def weight_scale(ui):
    labels = zip(await ui.numbers("edge"), await ui.centers("edge"), strict=True)
    ends = [(weight, center.x) for weight, center in labels if weight in (0, 2)]
    return fit_scale("x", ends, "weights at the ends")


async def expect_counts(ui, counts):
    shown = zip(await ui.attrs("count", "data-bin"), await ui.numbers("count"), strict=True)
    expect([count for _, count in sorted((int(index), count) for index, count in shown)], "counts").equals(counts)


async def expect_histogram(ui, counts):
    await expect_counts(ui, counts)
    x, bars, width = await weight_scale(ui), await boxes_by(ui, "bar", "bin"), 2 / len(counts)
    slack, marks = 2 * await ui.scale("median") + 3, []
    for index, count in enumerate(counts):
        if count:
            bar = bars[str(index)]
            expect([bar.left, bar.right], f"sides of bar {index}").near(
                [x(index * width), x((index + 1) * width)], slack
            )
            marks += [(0, bar.bottom), (count, bar.top)]
        elif str(index) in bars:
            expect(bars[str(index)].height, f"height of the empty bar {index}").at_most(2)
    ticks = await expect_ticks(ui, "tick", fit_scale("y", marks, "counts"), fewest=2)
    expect(ticks, "ticks").satisfies(lambda ticks: min(ticks) == 0 and all(t % 1 == 0 for t in ticks), "whole, from 0")
    expect(max(ticks), "top tick").between(max(counts), 2 * max(counts))


@check(critical=True)
async def counts_are_right(ui):
    """Weights on an edge go right, 2 kg goes in the last bin, and an empty bin reads 0."""
    await expect_counts(ui, [2, 5, 9, 4, 5, 1, 0, 4])
    await ui.number("left-out").equals(0)


@check(critical=True)
async def bars_match_the_counts(ui):
    """Bars span their bins and rise to their counts, which are written above them."""
    await expect_histogram(ui, counts_for(8))
    bars, labels = await boxes_by(ui, "bar", "bin"), await boxes_by(ui, "count", "bin")
    for index in "0123457":
        expect(labels[index].center.x, f"x of count {index}").between(bars[index].left, bars[index].right)
        expect(labels[index].center.y, f"y of count {index}").below(bars[index].top)
    expect(labels["6"].center.x, "x of the empty bin's count").between(bars["5"].right, bars["7"].left)
    expect(labels["6"].center.y, "y of the empty bin's count").below(bars["5"].bottom)


@check(critical=True)
async def edges_are_exact(ui):
    """With ten bins, 0.6, 1.2 and 1.4 are on edges, whatever binary fractions make of them."""
    await ui.click("more")
    await ui.click("more")
    await expect_histogram(ui, [1, 3, 6, 7, 3, 3, 2, 1, 1, 3])


@check
async def uneven_edges_are_labelled(ui):
    """With seven bins, edges are labelled to two decimals and in their places."""
    await ui.click("fewer")
    await ui.numbers("edge").same_items([0, 0.29, 0.57, 0.86, 1.14, 1.43, 1.71, 2])
    await expect_ticks(ui, "edge", await weight_scale(ui))
    await expect_histogram(ui, counts_for(7))


@check
async def bins_stop_at_their_limits(ui):
    """By keyboard, the number of bins stops at 12 and at 4, and the axis refits."""
    await ui.tab_to("more")
    await ui.press("Enter", times=5)
    await expect_histogram(ui, counts_for(12))
    await ui.focus("fewer")
    await ui.press("Space", times=9)
    await expect_histogram(ui, counts_for(4))


@check
async def cumulative_follows_the_bins(ui):
    """Running totals are kept through a change of bins, and can be switched off and on by keyboard."""
    await ui.attr("cumulative", "aria-pressed").differs_from("true")
    await ui.click("cumulative")
    await ui.attr("cumulative", "aria-pressed").equals("true")
    await ui.click("more")
    await expect_histogram(ui, list(itertools.accumulate(counts_for(9))))
    await ui.focus("cumulative")
    await ui.press("Space")
    await expect_counts(ui, counts_for(9))
    await ui.press("Enter")
    await expect_counts(ui, list(itertools.accumulate(counts_for(9))))


@check(query="?weights=2.01,1.5,-0.1,0.24,2,10,1.5,0.25,1.74")
async def other_data_is_binned(ui):
    """Weights from the address are binned, and those out of range are only counted."""
    await expect_histogram(ui, [1, 1, 0, 0, 0, 0, 3, 1])
    await ui.number("left-out").equals(3)


@check(query="?weights=1.9,0.1,3,1.3,0.5")
async def median_is_marked(ui):
    """An upright line marks the median of the sorted weights in range, for an even number and an odd one."""
    x = await weight_scale(ui)
    expect((await ui.center("median")).x, "x of the median").near(x(0.9), 4)
    await ui.goto("/?weights=1.9,0.1,0.5")
    x, line = await weight_scale(ui), await ui.box("median")
    expect(line.center.x, "x of the median").near(x(0.5), 4)
    expect(line.height, "height of the median line").above(3 * line.width)


@check(query="?weights=0.1,1.1")
async def axis_fits_small_counts(ui):
    """With counts of one, the ticks are still whole numbers."""
    await expect_histogram(ui, [1, 0, 0, 0, 1, 0, 0, 0])


@scene
async def nine_bins(ui):
    await ui.click("more")
