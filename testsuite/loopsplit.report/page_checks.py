"""What must hold of every page of loopsplit-report --html that has a loop. Usage: page_checks.py PAGE...

Prints PASS or FAIL for each check, and exits with 1 if one failed."""

import math
import pathlib
import re
import sys

from browser import BACKSPACE, DOWN, END, ENTER, ESCAPE, HOME, TAB, UP, chromium

PAGE_SIZE = 100
MOST_OPENED = 12
# Lists the texts whose contrast with what lies behind them is below 4.5, the least that WCAG allows.
FAINT_TEXTS = r"""(() => {
  const parts = colour => colour.match(/[\d.]+/g).map(Number);
  const linear = value => value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4;
  const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
  const behind = each => {
    const colour = parts(getComputedStyle(each).backgroundColor);
    return colour[3] === 0 ? behind(each.parentElement) : colour;
  };
  const ratio = each => light(parts(getComputedStyle(each).color)) / light(behind(each));
  return all("main *:not(:disabled)").filter(each => [...each.childNodes].some(child => child.data?.trim()))
    .filter(each => ratio(each) < 4.5 && ratio(each) > 1 / 4.5).map(each => each.textContent);
})()"""
OPEN_SOME = f"all('.toggle[aria-expanded=false]').slice(0, {MOST_OPENED}).forEach(each => each.click())"


class Verdicts:
    def __init__(self):
        self.subject = ""
        self.failures = 0

    def equal(self, name, actual, wanted):
        self.failures += actual != wanted
        print(f"PASS\t{self.subject}: {name}" if actual == wanted else
              f"FAIL\t{self.subject}: {name}\tgot {ascii(actual)[:600]}, not {ascii(wanted)[:600]}", flush=True)

    def match(self, name, pattern, texts):
        text = "\n".join(texts)
        self.equal(name, pattern if re.search(pattern, text, re.DOTALL) else text, pattern)


expect = Verdicts()


def places(browser):
    return browser.texts(".toggle small")


def focused_place(browser):
    return browser.value("one('small', document.activeElement)?.textContent")


def figures(browser, column):
    """Each row's number and the width of its bar, or None."""
    cells = browser.value("all(arguments[0]).map(cell => one('.figure', cell) && [one('.figure', cell).textContent, "
                          "(one('.fill', cell)?.getBoundingClientRect().width ?? 0) / one('.bar', cell).offsetWidth])",
                          f"td.{column}")
    return [cell and (float(re.search(r"[\d.]+", cell[0])[0]), cell[1]) for cell in cells]


def check_answer(browser):
    expect.equal("the answer stands above the loops", browser.value(
        "[one('h1').textContent.length > 0, one('h1').getBoundingClientRect().bottom < one('table').getBoundingClientRect().top]"
    ), [True, True])
    hot = browser.value("all('.row').map(row => row.matches('.matters'))")
    expect.equal("the loops that matter come first", hot, sorted(hot, reverse=True))
    expect.equal("no loop is open at first", browser.texts(".opened"), [])


def check_bars(browser):
    if times := list(filter(None, figures(browser, "time"))):
        expect.equal("a bar of time has its share", [time for time, width in times if abs(time / 100 - width) > 0.03], [])
    gains = [(abs(math.log(gain)), width) for column in ("measured", "estimate")
             for gain, width in filter(None, figures(browser, column)) if gain >= 0.5]
    if gains:
        longest, its_width = max(gains)
        expect.equal("the bars of gains have one scale",
                     [gain for gain, width in gains if abs(gain * its_width - width * longest) > 0.08 * longest], [])


def check_sorting(browser):
    ranked = places(browser)
    for column in browser.value("all('th.time, th.measured, th.estimate').map(each => each.className)"):
        for order in ("descending", "ascending"):
            browser.click(f"th.{column} button")
            values = [cell and cell[0] for cell in figures(browser, column)]
            known = sorted((value for value in values if value is not None), reverse=order == "descending")
            sorts = browser.value("all('[aria-sort]').map(each => [each.className, each.ariaSort])")
            expect.equal(f"sorting by {column}, {order}", (values, sorts),
                         (known + [None] * (len(values) - len(known)), [[column, order]]))
    browser.click("th.loop button")
    names = [name.lower() for name in browser.texts(".toggle b")]
    expect.equal("sorting by name", names, sorted(names))
    browser.click("th.rank button")
    expect.equal("the ranking comes back", places(browser), ranked)


def check_filters(browser):
    ranked = places(browser)
    for number, title in reversed(list(enumerate(browser.texts("#kinds button"), 1))):
        browser.click(f"#kinds button:nth-child({number})")
        kind, count = title.replace(",", "").rsplit(" ", 1)
        expect.equal(f"the kind '{kind}' has its count", (len(places(browser)), browser.texts("[aria-pressed=true]")),
                     (min(int(count), PAGE_SIZE), [title]))
    ending = re.search(r"[\w.]{0,12}:\d+:\d+$", ranked[-1])[0]
    browser.press("/" + ending.upper())
    expect.equal("a search finds a place", [place for place in places(browser) if place in ranked],
                 [place for place in ranked if ending.lower() in place.lower()])
    browser.press("@@")
    expect.equal("a search that finds nothing says so", (places(browser), browser.texts("#count")),
                 ([], ["No loop matches the filter."]))
    browser.press(BACKSPACE * (len(ending) + 2))
    expect.equal("an empty search has all loops", places(browser), ranked)


def check_keyboard(browser, page):
    browser.open(page)
    browser.value("addEventListener('focusin', ({target}) => (window.visited ??= []).push("
                  "[target, getComputedStyle(target).outlineStyle]))")
    ranked, controls = places(browser), "all('a, button, input, summary').filter(each => each.checkVisibility())"
    stops = browser.value(f"{controls}.indexOf(one('.toggle')) + 1")
    browser.press(TAB * stops)
    expect.equal("Tab visits each control in order, and the focus shows",
                 browser.value(f"visited.map(([each, outline]) => [{controls}.indexOf(each), outline])"),
                 [[stop, "solid"] for stop in range(stops)])
    state = "[document.activeElement.ariaExpanded, all('.opened .source').length]"
    browser.press(ENTER)
    expect.equal("Enter opens a loop", browser.value(state), ["true", 1])
    browser.press(TAB)
    expect.equal("Tab goes into it", browser.value("one('.opened').contains(document.activeElement)"), True)
    browser.press(ESCAPE)
    expect.equal("Escape closes it", browser.value(state), ["false", 0])
    browser.press(DOWN + " ")
    expect.equal("an arrow and the space bar open the next", (focused_place(browser), browser.value(state)),
                 (ranked[:2][-1], ["true", 1]))
    browser.press(END)
    expect.equal("End goes to the last loop", focused_place(browser), places(browser)[-1])
    browser.press(HOME + UP)
    expect.equal("Home goes to the first", focused_place(browser), ranked[0])


def check_link(browser, page):
    browser.press(END + ESCAPE + ENTER)
    place, fragment = focused_place(browser), browser.value("all('.summary > a').pop().hash")
    browser.open(page, fragment)
    expect.equal("a link opens its loop, in view", (focused_place(browser), browser.texts(".summary > a"), browser.value(
        "one('.opened').getBoundingClientRect().top < innerHeight")), (place, [place], True))


def check_looks(browser, page):
    browser.open(page)
    browser.value(OPEN_SOME)
    backgrounds = []
    for scheme in ("dark", "light"):
        browser.look(scheme=scheme)
        backgrounds.append(int(re.search(r"\d+", browser.value("getComputedStyle(document.body).backgroundColor"))[0]))
        expect.equal(f"all text has contrast in {scheme}", browser.value(FAINT_TEXTS), [])
    expect.equal("the scheme follows the system's", [value > 127 for value in backgrounds], [False, True])
    for width in (360, 1020):
        browser.look(width=width)
        expect.equal(f"nothing sticks out at {width} pixels", browser.value(
            "[document.documentElement.scrollWidth - document.documentElement.clientWidth, "
            "all('th button, .bar').filter(each => each.offsetWidth < 16).length]"), [0, 0])
    browser.look()


def check_quiet(browser, page):
    own = pathlib.Path(page).resolve().as_uri()
    expect.equal("the page alone is requested", {url for url in browser.requests() if url != "data:,"}, {own})
    expect.equal("the console is empty", browser.console(), [])


def check_page(browser, page):
    expect.subject = pathlib.Path(page).name
    browser.open(page)
    for check in (check_answer, check_bars, check_sorting, check_filters):
        check(browser)
    for check in (check_keyboard, check_link, check_looks):
        check(browser, page)


if __name__ == "__main__":
    with chromium() as started:
        for argument in sys.argv[1:] or sys.exit(__doc__):
            check_page(started, argument)
            check_quiet(started, argument)
    sys.exit(expect.failures > 0)
