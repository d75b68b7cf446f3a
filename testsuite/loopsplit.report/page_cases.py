"""The pages of particular records. page.exp runs it as: page_cases.py TOOL, in the folder where it has built the real ones."""

import contextlib
import json
import os
import pathlib
import shutil
import subprocess
import sys

from browser import DOWN, END, ENTER, chromium
from page_checks import OPEN_SOME, PAGE_SIZE, check_looks, check_page, check_quiet, expect, figures, places

FIXTURES = pathlib.Path(__file__).resolve().parent
MARKUP = "</script><!-- <img src=x onerror=alert(1)> &amp; <b>"
KERNEL = ["for (int c = 0; c < n; c++) {", "  y[c] = x[c / d];", "}"]


def tool(*arguments):
    return subprocess.run([sys.executable, sys.argv[1], *arguments], stdout=subprocess.PIPE, text=True).stdout


def loop(**keys):
    return {"file": "/project/k.c", "line": 2, "column": 1, "depth": 1, "function": "scale", "symbol": "scale",
            "divisions": ["c / d"], "status": "rewritten", "automatic": True, "action": "split", "note": "split; vectorized",
            "simd": True, "gain": 2, "bytes": 100, "cycles": None, "lines": [2, 3], **keys}


def write(path, text):
    path = pathlib.Path(path).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode("utf-8", "surrogateescape"))
    return str(path)


def record(folder, loops, **keys):
    write(f"{folder}/a.json", json.dumps({"format": "loopsplit-record", "version": 1, "source": "/a.c", "loops": loops, **keys},
                                         ensure_ascii=False))
    return folder


@contextlib.contextmanager
def page_of(browser, folder):
    page = os.path.basename(folder) + ".html"
    tool(folder, "--html", page)
    expect.subject = page
    browser.open(page)
    yield page
    check_quiet(browser, page)


def open_alone(browser, name):
    browser.value("all('.toggle').filter(each => (each.ariaExpanded === 'true') !== (each.firstChild.innerText === arguments[0]))"
                  ".forEach(each => each.click())", name)


def test_frames(browser):
    facts = json.loads(tool("frames", "--json"))
    with page_of(browser, "frames") as page:
        expect.equal("the headline", browser.texts("h1"), [f"The whole run is {facts['run']['gain']:.2f} times as fast"])
        expect.equal("every loop is there", sorted(places(browser)), sorted(row["place"] for row in facts["rows"]))
        expect.equal("the hot loops come first", sorted(browser.texts(".matters b")), ["lay_tiles", "tint"])
        at = browser.texts(".toggle b").index("tint")
        (tint,) = (row for row in facts["rows"] if row["function"] == "tint")
        expect.equal("their figures", [figures(browser, column)[at][0] for column in ("time", "measured", "estimate")],
                     [round(100 * tint["share"], 1), round(tint["measured_gain"], 2), tint["gain"]])
        expect.equal("only estimates are hatched", browser.value(
            "all('.fill', one('.row')).map(each => getComputedStyle(each).backgroundImage !== 'none')"
        ), [False, False, True])
        browser.devtools("Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
        browser.click_with_mouse(".flags button")
        expect.equal("the flag is copied", browser.value("navigator.clipboard.readText()"),
                     tool("frames").split("\n")[-2].strip())
        browser.click_with_mouse(f".row:nth-child({at + 1}) .toggle")
        expect.equal("the division is marked", browser.texts("mark"), ["i % to.channels"])
        expect.equal("the source has its numbers", browser.texts(".source .gutter"), ["41", "42"])
        expect.equal("nothing is missing", browser.texts(".gaps, .source .caveat"), [])
        expect.equal("the rewrite stands beside the source", browser.value(
            "['.source', '.rewrite'].map(each => one(each + ':has(.listing)').getBoundingClientRect())"
            ".reduce((left, right) => [left.top === right.top, left.right < right.left])"), [True, True])
        busiest = tint["versions"][0]
        expect.match("the version that ran", rf"^{busiest['name']} .*{busiest['iterations']:,} iterations",
                     browser.texts(".versions li"))
        browser.click(".summary p a")
        expect.match("a link leads to another loop of the nest", r"frames\.c:36:", browser.texts(".summary > a"))
        expect.match("a share is in its rewrite", "% of the iterations", browser.texts(".rewrite .share"))
        open_alone(browser, "paint_noise")
        expect.match("a scalar loop has its cause", "^Why it is not SIMD.*Cause.+Cure.+", browser.texts(".obstacles"))
        check_page(browser, page)


def test_markup(browser):
    with page_of(browser, "markup") as page:
        browser.value(OPEN_SOME)
        expect.equal("a function's name stays text", browser.texts(".toggle b"), ["Ring::operator<"])
        expect.match("so does a path", r"^<i>a&amp;b #%\"'</script><!--\.cc:\d+:\d+$", places(browser))
        expect.match("and a comment", f"/\\* {MARKUP} \\*/".replace("(1)", r"\(1\)"), browser.texts(".source code"))
        expect.equal("no element comes of them", browser.value("[all('img, i, .source b').length, all('script').length]"), [0, 2])
        check_page(browser, page)

    odd, spelt = MARKUP + "\x1b\u202e\udce9 \u00e9", MARKUP + "\\x1b\\u202e\\xe9 \u00e9"
    record("odd", [loop(file=f"/{odd}", function=odd, symbol=odd, divisions=[odd], note=f"not vectorized: a; {odd}",
                        simd=False, source_lines=[odd], rewrite=0, cycles=1)],
           rewrites=[{"line": 1, "lines": [{"depth": 0, "code": odd, "note": odd}]}],
           patterns=[{"pattern": odd, "matched": False}])
    write("odd/<b>.json", "{")
    with page_of(browser, "odd") as page:
        browser.value(OPEN_SOME)
        parts = [".toggle b", ".toggle small", "td.divisions", ".source code", ".rewrite code", "dl", ".notes li", ".warnings li"]
        expect.equal("markup stays, and controls and stray bytes are spelt out",
                     [part for part in parts if spelt not in browser.texts(part)[0]], [])
        expect.match("a bad record is named", r"^odd/<b>\.json: the record is cut off", browser.texts(".errors li"))
        browser.open(page, browser.value("one('.summary > a').hash"))
        expect.equal("a link to such a place", browser.texts(".summary > a"), [f"/{spelt}:2:1"])
        expect.equal("nothing was refused", browser.console(), [])
        browser.value("document.head.append(Object.assign(document.createElement('style'), {textContent: 'h1 {display: none}'}))")
        expect.equal("the policy refuses a foreign style", len(browser.texts("h1")), 1)
        expect.match("and says so", "Content Security Policy", browser.console())


def test_wrong(browser):
    with page_of(browser, "planted") as page:
        expect.match("a wrong nest is the headline", r"wrong result.*planted\.c:17:1 changes.*DIFFERS",
                     browser.texts("[role=alert]"))
        expect.equal("and the first row", browser.texts("td.outcome .tag")[0], "WRONG")
        check_looks(browser, page)


def test_ranking(browser):
    alike = {"line": 7, "function": "mixed", "cycles": 2}
    record("ranking", [
        loop(line=1, function="cool", cycles=5), loop(line=2, function="stuck", status="stays", gain=None, cycles=491),
        loop(line=3, function="warm", status="would-pay", simd=None, gain=16, cycles=100),
        loop(line=4, function="manual", status="would-pay", simd=None, automatic=False, cycles=100),
        loop(line=5, function="hot", gain=4, cycles=300, simd=False,
             note="split; not vectorized\n    not vectorized: its call of 'sqrt' may set errno; use -fno-math-errno"),
        loop(**alike, symbol="first", rewrite=0), loop(**alike, symbol="second", rewrite=1),
        loop(**{**alike, "cycles": 0}, symbol="third", status="stays", note="it is cold")
    ], rewrites=[{"line": 1,
                  "lines": [{"depth": 0, "code": "if (d == 2) {", "hides": 4}, {"depth": 1, "code": "if (n) {", "hides": 2},
                            {"depth": 2, "code": "pairs();"}, {"depth": 1, "code": "}"}, {"depth": 0, "code": "}"},
                            {"depth": 0, "code": "rest();"}]}, {"line": 1, "lines": [{"depth": 0, "code": "other();"}]}])
    with page_of(browser, "ranking") as page:
        expect.equal("the order", browser.texts(".toggle b"), ["hot", "warm", "manual", "stuck", "cool", "mixed"])
        expect.equal("the bars of gains", [cell and round(cell[1], 1) for cell in figures(browser, "estimate")][:2], [0.5, 1])
        expect.equal("the flags", browser.texts(".flags code"),
                     ["-fplugin-arg-loopsplit-auto -fplugin-arg-loopsplit-functions=hot,warm"])
        expect.match("the loop that they miss", "Only a pragma helps at /project/k.c:4:1", browser.texts(".advice"))
        open_alone(browser, "hot")
        expect.equal("cause and cure", browser.texts("dd"), ["Its call of 'sqrt' may set errno.", "Use -fno-math-errno."])
        open_alone(browser, "mixed")
        expect.equal("copies that differ", browser.texts("h3"), ["2 copies: rewrittenin first, second", "1 copy: staysin third"])
        expect.equal("a minor part starts folded", browser.value("all('.rewrite code').map(each => each.innerText)"),
                     ["if (d == 2) { \u2026 }", "rest();"])
        browser.value("one('.fold').focus()")
        browser.press(ENTER)
        expect.equal("folds nest", browser.value("all('.rewrite code').map(each => each.innerText)"),
                     ["if (d == 2) {", "if (n) { \u2026 }", "}", "rest();"])
        browser.value("one('select').focus()")
        browser.press(DOWN)
        expect.equal("another copy's rewrite", browser.texts(".rewrite code"), ["other();"])
        browser.press("\t/errno sqrt")
        expect.equal("a search reads the notes", browser.texts(".toggle b"), ["hot"])
        browser.value("location.hash = '/project/k.c:2:1'")
        expect.match("a link gets past the filter", "k.c:2:1", browser.texts(".summary > a"))
        browser.open(page, "#absent.c:1:1")
        expect.equal("a stray link", browser.texts("#answer .doubt"), ["The link names no loop of this page."])


def test_sources(browser):
    text = "\n".join(["// The kernel.", *KERNEL, "done();", ""])
    other = "int a;\nint b;\nint c;\n"
    write("sources/elsewhere/src/moved.c", text)
    write("sources/another/src/moved.c", other)
    cases = {  # The file, whether the record has its text, and what the page must say.
        "same": (write("sources/same.c", text.replace("\n", "\r\n")), True, "^$"),
        "changed": (write("sources/changed.c", "\n" + text), True, "has changed since. This is the text that was compiled"),
        "gone": ("/project/gone.c", True, "is gone.* This is the text that was compiled"),
        "moved": ("/project/src/moved.c", True, "has moved to sources/elsewhere/src/moved.c"),
        "old same": (write("sources/old.c", text), False, r"no source text, so this is from the file as it is now\.$"),
        "old moved": ("/old/src/moved.c", False, r"from sources/elsewhere/src/moved.c, as the file has moved\.$"),
    }
    lacking = {"old changed": (write("sources/other.c", other), "does not seem to match"),
               "old short": (write("sources/short.c", "\n"), "has no line 2"), "old gone": ("/project/lost.c", "file is gone")}
    marks = {  # The file, its text, the record's divisions and the marks.
        "spacing": ("a.c", "for (;;)\n\ty = x[c/d] + xc / d + p->c / d; // c / d", ["c / d"], ["c/d"]),
        "lines": ("b.c", "for (;;) y = (c + /* a */\r\n  1) \\\r\n\t% d;", ["(c + 1) % d"], ["(c + /* a */", "1) \\", "% d"]),
        "within": ("c.c", "for (;;) y = c / d % e;", ["c / d", "c / d % e"], ["c / d % e"]),
        "macro": ("d.c", "for (;;) y = DIV(c, d);", ["a / b"], ["DIV(c, d)"]),
        "unquoted": ("e.c", "for (;;)\n  y = z;", ["division on line 3"], ["y = z;"]),
        "free": ("f.F90", "do i = 1, n\n  y = MOD(i, & ! it's\n    & d)\nend do", ["mod(i, d)"], ["MOD(i, & ! it's", "& d)"]),
        "fixed": ("g.f", "      DO I = 1, N\n        Y = X(I /\n     1     D)\n      END DO", ["I / D"], ["I /", "1     D"]),
    }
    record("sources",
           [loop(function=name, file=file, source_lines=KERNEL * has_text) for name, (file, has_text, _) in cases.items()]
           + [loop(function=name, file=file) for name, (file, _) in lacking.items()]
           + [loop(function=name, file=write(f"sources/{file}", f"\n{lines}\n"), divisions=divisions, lines=[2, 3, 4],
                   note="split on 'a / b' in 'DIV(c, d)'")
              for name, (file, lines, divisions, _) in marks.items()])
    with page_of(browser, "sources"):
        for name, (_, _, caveat) in cases.items():
            open_alone(browser, name)
            expect.equal(f"the text, {name}", browser.texts(".source code"), [line.strip() for line in KERNEL])
            expect.match(f"the caveat, {name}", caveat, browser.texts(".source .caveat"))
        for name, (_, caveat) in lacking.items():
            open_alone(browser, name)
            expect.match(f"the caveat, {name}", caveat + ".*The loop divides in c / d", browser.texts(".source p"))
        for name, (_, _, _, marked) in marks.items():
            open_alone(browser, name)
            expect.equal(f"the marks, {name}", browser.texts("mark"), marked)
        expect.match("the answer counts them", "gone for 2 loops.*missing for 2 loops.*not seem to match the record for 1 loop",
                     browser.value("all('.gaps li').map(each => each.textContent)"))


def test_old_records(browser):
    os.mkdir("first")
    shutil.copy(FIXTURES / "version-1.json", "first")
    with page_of(browser, "first"):
        expect.equal("estimates rank the loops", browser.texts(".toggle b"), ["Ring::operator[]", "ns::Class::scale", "probe"])
        expect.equal("there are no columns for what is unknown", browser.texts("th.time, th.measured"), [])
        expect.match("it says what is missing", "no profile.*no text of the rewrite for 1 loop.*source is missing for 3 loops",
                     browser.texts(".gaps li"))
        expect.match("and how to measure", "-auto .*-measure=.*first", browser.texts(".flags code"))

    with page_of(browser, record("empty", [])):
        expect.equal("no loops", browser.texts("h1, table"), ["The records have no loop that divides"])


def test_versions(browser):
    shutil.copytree(FIXTURES / "measured-1", "measured")
    measurement = json.loads(pathlib.Path("measured/measurement.json").read_text())
    rewritten = measurement["rewritten"][0]
    rewritten["nanoseconds"] = 2 * measurement["original"][0]["nanoseconds"]
    rewritten["reasons"][28:30] = [3, 1000]
    rewritten["slots"] = [1, 500, 0, 0, 6, 8000, *[0] * 10, 3, 1000]
    write("measured/measurement.json", json.dumps(measurement))
    fields = json.loads(pathlib.Path("measured/kernels.json").read_text())
    (scale,), (nest,) = ([each for each in fields["loops"] if each["line"] == 4],
                         [each for each in fields["nests"] if each["id"] == rewritten["id"]])
    scale["rewrite"] = 0
    fields["rewrites"] = [{"line": 1, "lines": [
        {"depth": 0, "code": "a", "version": "main", "loop": 4, "note": "main; SIMD", "simd": True},
        {"depth": 0, "code": "a", "version": "main", "loop": 5},
        *({"depth": 0, "code": "b", "version": name, "hides": hides} for name in ("divisor 1", "divisor 2", "original")
          for hides in (1, 0))]}]
    nest["loops"].append({**nest["loops"][0], "line": 5, "versions": [{"slot": 1, "pace": 1, "name": "original", "simd": False}]})
    write("measured/kernels.json", json.dumps(fields))
    with page_of(browser, "measured"):
        open_alone(browser, "scale")
        expect.equal("a loss", browser.texts("td.measured:has(.loss), td.outcome .tag"), ["0.50\u00d7", "SLOWER"])
        expect.equal("the share of each version", browser.texts(".versions li"), [
            "main (SIMD)6 calls, 8,000 iterations80%", "divisor 2 (SIMD)1 call, 1,000 iterations10%",
            "original3 calls, 1,000 iterations10%"])
        expect.equal("a share stands at its version, and not at another loop's of that name",
                     browser.texts(".rewrite code .tag"), ["SIMD", "80% of the iterations", *["10% of the iterations"] * 4])
        expect.equal("a busy fold starts open", browser.value("all('.fold').map(each => each.ariaExpanded)"),
                     ["false", "true", "true"])
        expect.equal("fallbacks", browser.texts(".fallbacks li"), ["The arrays may overlap.3 calls, 1,000 iterations"])


def many_loops(count):
    return record("many", [loop(file=f"/project/k{number // 50}.c", line=number % 50 + 1, function=f"f{number}",
                                cycles=number + 1, gain=1 + number * 7 % count / 100, source_lines=KERNEL, rewrite=0)
                           for number in range(count)],
                  rewrites=[{"line": 1, "lines": [{"depth": 0, "code": f"step({number});"} for number in range(100)]}])


def test_many_loops(browser):
    with page_of(browser, many_loops(20000)) as page:
        expect.equal("repeated text is shared", os.path.getsize(page) < 20000 * 200, True)
        expect.equal("only one page of rows is built", (len(places(browser)), browser.texts("#count")),
                     (PAGE_SIZE, ["1 to 100 of 20,000 loops"]))
        browser.click("#next")
        expect.equal("the next page", browser.texts(".toggle b")[0], "f19899")
        browser.press(END)
        expect.equal("the last page", browser.texts(".toggle:focus b, #next:disabled"), ["f0", "Next"])
        browser.click("th.estimate button")
        expect.equal("sorting takes in all loops", browser.texts(".toggle b")[0], "f2857")
        expect.equal("the page stays small", browser.value("all('*').length") < 40 * PAGE_SIZE, True)
        browser.press("/f1234")
        expect.equal("so does a search", sorted(browser.texts(".toggle b")), ["f1234"] + [f"f1234{last}" for last in range(10)])
        browser.open(page, "#/project/k100.c:1:1")
        expect.equal("a link finds its page", browser.texts(".toggle[aria-expanded=true] b"), ["f5000"])


if __name__ == "__main__":
    with chromium() as started:
        for test in [test_frames] * os.path.isdir("frames") + [test_wrong] * os.path.isdir("planted") + [
                test_markup, test_ranking, test_sources, test_old_records, test_versions, test_many_loops]:
            test(started)
