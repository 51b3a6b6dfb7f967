"""The report as Chromium shows it. Needs chromium: ./dev test-views."""

import itertools
from typing import ClassVar

from browser import Browser
from harness import AWKWARD_NAME, Json, ProcessTest, chain, load, node

END = node("end", "discard")
BOX = "e.getBoundingClientRect().toJSON()"


def overlap(one: Json, other: Json) -> bool:
    return all(
        one[low] < other[high] and other[low] < one[high]
        for low, high in (("left", "right"), ("top", "bottom"))
    )


def spills(inner: str, outer: str) -> str:
    """An expression: whether one element reaches out of the other."""
    return f"""((a, b) => a.left < b.left - 1 || a.right > b.right + 1
        || a.top < b.top - 1 || a.bottom > b.bottom + 1)
        ({inner}.getBoundingClientRect(), {outer}.getBoundingClientRect())"""


class ReportCheck(ProcessTest):
    browser: ClassVar[Browser]

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, topology: Json, *options: str) -> None:
        """Opens the report of a simulation, and checks what must hold for any."""
        self.simulate(topology, "--report=report.html", *options)
        page, browser = self.folder / "report.html", self.browser
        browser.open(page)
        components = len(self.stats()["components"])
        boxes = browser.each(".node > rect:first-of-type", BOX)
        self.assertEqual(len(boxes), components)
        self.assertFalse(any(itertools.starmap(overlap, itertools.combinations(boxes, 2))))
        self.assertEqual(len(browser.each(".chart", "0")), 4 * components)
        for selector, outer in (
            (".node text", "e.parentNode.querySelector('rect')"),
            ("svg text, svg rect, svg > path", "e.ownerSVGElement"),
            ("h1, svg", "document.body"),
        ):
            spilled = browser.each(selector, f"{spills('e', outer)} ? e.outerHTML.slice(0, 200) : ''")
            self.assertEqual([element for element in spilled if element], [])
        self.assertGreaterEqual(min(browser.each("svg text", "e.getBoundingClientRect().height")), 9)
        self.assertEqual(browser.each("script, img, link, iframe, a", "e.outerHTML"), [])
        requests = [event["request"]["url"] for event in browser.heard("Network.requestWillBeSent")]
        self.assertEqual(requests, [page.as_uri()])
        self.assertEqual(browser.heard("Log.entryAdded"), [])
        self.assertLess(page.stat().st_size, 1 << 20)

    def test_components_are_coloured_by_capacity(self) -> None:
        steps = [node(f"step-{cost}", "work", cost=f"{cost}ms") for cost in (2, 8, 10)]
        self.show(chain(load(100, "10s"), *steps, END))
        heats = self.browser.each(".node", "e.classList[1]")
        self.assertEqual(heats, ["calm", "calm", "busy", "saturated", "calm"])
        self.assertEqual(len(set(self.browser.each(".gauge", "getComputedStyle(e).fill"))), 3)
        self.assertEqual(len(self.browser.each(".edge", "0")), 4)
        self.assertTrue(self.browser.screenshot(800).startswith(b"\x89PNG"))

    def test_one_component_with_one_point(self) -> None:
        self.show({"spouts": [node("load", "generator", options={"count": 1})]})
        self.assertEqual(len(self.stats()["timeline"]), 1)

    def test_forty_components_in_a_line_with_the_most_points(self) -> None:
        steps = [node(f"step-{number}", "work", cost="1ms") for number in range(38)]
        self.show(chain(load(3, "2048s"), *steps, END), "--stats-interval=1s")
        self.assertGreater(len(self.stats()["timeline"]), 2000)

    def test_forty_components_side_by_side(self) -> None:
        steps = [node(f"step-{number}", "work", cost="1ms") for number in range(38)]
        topology = chain(load(10, "3s"), END)
        topology["bolts"] += steps
        for step in steps:
            topology["streams"] += [{"from": "load", "to": step["id"]}, {"from": step["id"], "to": "end"}]
        self.show(topology)

    def test_the_hot_one_of_a_thousand_tasks_stands_out(self) -> None:
        self.show(chain(load(5000, "2s", hot={"hot": 0.5}), node("count", "counter", parallelism=1000), END))
        tuples = [task["executed"] for task in self.stats()["components"]["count"]["tasks"]]
        bars = self.browser.each(
            "#charts tr:nth-child(2) .bar", f"[{BOX}.height, {BOX}.width, e.textContent]"
        )
        height, width, title = max(bars)
        self.assertEqual(title, f"task {tuples.index(max(tuples))}: {max(tuples):,}")
        self.assertGreater(height, 30)
        self.assertGreater(width, 2)

    def test_names_stay_text(self) -> None:
        long_id = "a-component-with-a-long-name-" * 3 + "x"
        self.show(chain(load(10, "1s"), node(long_id, "work"), END, name=AWKWARD_NAME))
        shown = AWKWARD_NAME.replace("\n", "\\n").replace("\x1b", "\\x1b")
        self.assertEqual(self.browser.each("h1", "e.textContent"), [shown])
        self.assertIn(long_id, self.browser.each("#totals th", "e.textContent"))
