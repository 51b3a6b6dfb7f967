"""`advise --from-storm`, on replies of Storm's REST API."""

import json

from harness import ProcessTest

SECONDS = 600


def replies(loads, tasks, copies=1, name="shop", bolt="call"):
    """1,000 tuples a second are split in two, and `loads` are the capacities of the last bolt."""
    executed = 2000 * SECONDS * copies
    latency = sum(loads) * SECONDS * 1000 / executed
    each = tasks // len(loads)

    def row(executed, latency, **more):
        return {"executed": round(executed), "executeLatency": f"{latency:.3f}", **more}

    def component(id, kind, source, inputs, emitted, executors):
        outputs = [{"stream": "default", "emitted": emitted}] if emitted else []
        return {
            "id": id,
            "componentType": kind,
            "window": "600",
            "inputStats": [{"component": source, "stream": "default", **inputs}] if source else None,
            "outputStats": [*outputs, {"stream": "__ack_ack", "emitted": 10**7}],
            "executorStats": executors,
        }

    split = row(1000 * SECONDS, 0.1)
    executors = [
        row(executed * load / sum(loads), latency, id=f"[{3 + n * each}-{2 + (n + 1) * each}]")
        for n, load in enumerate(loads)
    ]
    topology = {
        "name": name,
        "window": "600",
        "uptimeSeconds": 86400,
        "spouts": [{"spoutId": "orders", "executors": 1, "tasks": 1, "emitted": 1000 * SECONDS}],
        "bolts": [
            {"boltId": "split", "executors": 1, "tasks": 1, "capacity": "0.100", **split},
            row(
                executed,
                latency,
                boltId=bolt,
                executors=len(loads),
                tasks=tasks,
                capacity=f"{max(loads):.3f}",
            ),
            {"boltId": "__acker", "executors": 1, "tasks": 1, "capacity": "0.990"},
        ],
    }
    return [
        topology,
        component("orders", "spout", None, None, 1000 * SECONDS, [{"id": "[1-1]"}]),
        component("split", "bolt", "orders", split, 2000 * SECONDS, [{"id": "[2-2]", **split}]),
        component(bolt, "bolt", "split", row(executed, latency), 0, executors),
    ]


FULL = replies([0.98, 0.98], tasks=8)
# The replies, the options, the executors and tasks for "call", its findings, and a part of the text.
CASES = [
    (replies([0.5, 0.5], 8), [], (2, 8), [], "Nothing is to be changed"),
    (FULL, [], (4, 8), ["bottleneck"], "  storm rebalance shop -e call=4\n"),
    (FULL, [], (4, 8), ["bottleneck"], "How much waits at the source"),
    (FULL, ["--rate=2000"], (8, 8), ["bottleneck"], "It emits 2 for each"),
    (FULL[:1], [], (4, 8), ["bottleneck"], "The streams and the skew of"),
    (FULL[:1], [], (4, 8), ["bottleneck"], "which may be too little"),
    (replies([0.98, 0.98], 2), [], (3, 3), ["too-few-tasks"], "that takes a redeploy"),
    (replies([0.1, 0.95, 0.1, 0.1], 4), [], (4, 4), ["hot-key"], "partial-key"),
    (replies([0.8, 0.8], 2, copies=2), [], (2, 2), ["bottleneck"], "More tasks do not help"),
]


class FromStormTest(ProcessTest):
    def advise(self, saved, *options, status=0):
        self.write("ui.json", saved if isinstance(saved, str) else json.dumps(saved))
        done = self.invoke("advise", "--from-storm", "ui.json", *options, status=status)
        return done.stderr if status else done.stdout

    def test_sizes_and_findings(self):
        for saved, options, size, kinds, said in CASES:
            with self.subTest(said):
                self.assertIn(said, self.advise(saved, *options))
                advice = json.loads(self.advise(saved, "--json", *options))
                self.assertEqual((advice["parallelism"]["call"], advice["numTasks"]["call"]), size)
                self.assertEqual([finding["kind"] for finding in advice["findings"]], kinds)

    def test_a_slow_machine_is_no_hot_key(self):
        saved = replies([0.3, 0.3, 0.3], 12)
        saved[-1]["executorStats"][2]["executeLatency"] = "1.350"
        self.assertIn("as on a slow machine", self.advise(saved))
        self.assertNotIn("on top of its share", self.advise(saved))

    def test_replies_as_people_save_them(self):
        expected = self.advise(FULL)
        for text in (
            "".join(map(json.dumps, FULL)),
            "\ufeff" + "\r\n".join(json.dumps(reply, indent=2) for reply in reversed(FULL)) + "\r\n",
            json.dumps(FULL).replace('"0.', '"0,'),
        ):
            self.assertEqual(self.advise(text), expected)
        (self.folder / "more.json").write_text(json.dumps(FULL[1:]))
        self.assertEqual(self.advise(FULL[0], "more.json"), expected)

    def test_names_stay_text_in_the_command(self):
        text = self.advise(replies([0.98, 0.98], 8, name="a b", bolt="$(id)"))
        self.assertIn("storm rebalance 'a b' -e '$(id)'=4", text)

    def test_the_model_has_the_capacities_that_are_expected(self):
        for saved, capacity in (
            (FULL, 0.49),
            (replies([0.1, 0.6, 0.1, 0.1], 4), 0.6),
            (replies([0.4, 0.4], 2, 2), 0.4),
        ):
            with self.subTest(capacity):
                self.advise(saved, "--write=model.yaml")
                self.invoke("simulate", "model.yaml", "--stats-json=stats.json", "--duration=2s")
                self.assertAlmostEqual(self.stats()["components"]["call"]["capacity"], capacity, delta=0.05)

    def test_mistakes_are_named(self):
        for saved, said in (
            ("{}\n<html>", "ui.json:2: this is not JSON"),
            ("", "needs the reply of /api/v1/topology/ID"),
            ({"error": "Internal Server Error"}, "Storm has answered with an error"),
            ({"topologies": []}, "ui.json, reply 1: this is not from"),
            (FULL + FULL, "a second reply"),
            ([FULL[0], {**FULL[1], "window": ":all-time"}], '"window" is not that'),
            ([FULL[0], {**FULL[1], "id": "other"}], "of another topology"),
            ({**FULL[0], "bolts": [{"boltId": "a", "capacity": "much"}]}, 'bolts[0]: "capacity" is "much"'),
        ):
            with self.subTest(said):
                self.assertIn(said, self.advise(saved, status=2))
