"""--state with a topology that has changed, --reset, and the command `state`."""

import json

from harness import ROOT, chain, node, opened, wait_until
from resuming import READ, SORTED, Resuming, contents, counting

COUNT = node("count", "counter")
SHORT = node("short", "filter", options={"where": "#line < 3"})
NAMES = node("names", "line-reader", options={"paths": "names.txt", "field": "name"})


def script(lua, **keys):
    return node("mine", "script", options={"lua": lua, "fields": ["line"]}, **keys)


def joined(operator="hash-join", grouping=None, **keys):
    join = node("join", operator, options={"inputs": [{"from": "read"}, {"from": "names"}]}, **keys)
    topology = chain({**READ, "options": {"paths": "in.txt", "after": "names"}}, join, SORTED)
    topology["spouts"].append(NAMES)
    topology["streams"].append({"from": "names", "to": "join"})
    if grouping:
        topology["streams"][0]["grouping"], topology["streams"][-1]["grouping"] = grouping
    return topology


class ChangeTest(Resuming):
    def refused(self, topology, *options):
        saved = contents(self.state)
        errors = self.resume(topology, *options, status=2)[1]
        self.assertEqual(contents(self.state), saved)
        return errors

    def test_bolts_without_state_come_and_go(self):
        passing = script("function process(t) emit(t.line) end")
        for more, steps, counts in [
            ("", [], "a\t2\nb\t1\n"),
            ("long\nb\n", [SHORT, passing], "a\t2\nb\t2\n"),
            ("long\n", [{**passing, "numTasks": 3}], "a\t2\nb\t2\nlong\t1\n"),
            ("a\n", [{**SHORT, "id": "mine"}], "a\t3\nb\t2\nlong\t1\n"),
            ("", [], "a\t3\nb\t2\nlong\t1\n"),
        ]:
            self.add(more)
            self.assertEqual(self.resume(chain(READ, *steps, COUNT, SORTED)), (counts, ""))

    def test_a_filter_may_come_before_a_join(self):
        def topology(*steps):
            inputs = [{"from": (READ, *steps)[-1]["id"]}, {"from": "names"}]
            whole = chain(READ, *steps, node("join", "co-group", options={"inputs": inputs}), SORTED)
            whole["spouts"].append(NAMES)
            whole["streams"].append({"from": "names", "to": "join"})
            return whole

        self.add("b\nlong\n", "names.txt")
        self.resume(topology())
        self.add("b\nlong\n")
        self.assertEqual(self.resume(topology(SHORT))[0], "b\tb\nb\tb\n")

    def test_a_bolt_that_keeps_only_keys_does_not_mind_which_fields_are_in_use(self):
        (self.folder / "in.txt").write_text("k=1 w=a\n")
        parse, once = node("parse", "logfmt-parser"), node("once", "dedupe", options={"by": "k"})
        self.resume(chain(READ, parse, once))
        self.add("k=1 w=b\nk=2 w=c\n")
        some = node("some", "filter", options={"where": "w ~= 'z'"})
        self.assertEqual(self.resume(chain(READ, parse, some, once))[0], '{"k":"2","w":"c"}\n')

    def test_a_key_that_turns_from_text_to_a_number_is_refused(self):
        def topology(**options):
            return chain(READ, node("parse", "logfmt-parser", options={"fields": ["k"], **options}), COUNT)

        (self.folder / "in.txt").write_text("k=200\n")
        self.resume(topology())
        self.assertIn('was "text" and is now "number"', self.refused(topology(types={"k": "int"})))

    def test_a_new_bolt_starts_empty_and_goes_only_by_reset(self):
        self.resume(chain(READ, COUNT, SORTED))
        self.add("a\na\n")
        self.assertEqual(self.resume(chain(READ, node("once", "dedupe"), COUNT, SORTED))[0], "a\t3\nb\t1\n")
        self.assertIn("--reset once", self.refused(chain(READ, COUNT, SORTED)))
        self.assertEqual(self.resume(chain(READ, COUNT, SORTED), "--reset=once")[0], "a\t3\nb\t1\n")

    def test_a_reset_drops_the_state_of_that_component_alone(self):
        self.resume(counting())
        self.add("c\n")
        self.assertEqual(self.resume(counting(), "--reset=count")[0], "c\t1\n")
        out, errors = self.resume(counting(), "--reset=read")
        self.assertEqual(out, "a\t2\nb\t1\nc\t2\n")
        self.assertIn('it starts afresh, and "count" adds its rows', errors)
        self.assertIn('did you mean "count"', self.refused(counting(), "--reset=cuont"))
        self.assertIn("needs --state", self.finish(self.start(counting(), "--reset=count"), 2)[1])

    def test_a_refusal_names_all_resets_and_the_rows_that_they_lose(self):
        write = node("write", "printer", options={"path": "out.csv"})
        self.resume(chain(READ, COUNT, write))
        changed = chain(READ, {**COUNT, "options": {"window": {"length": "1m"}}}, write)
        errors = self.refused(changed)
        self.assertIn("--reset count --reset write", errors)
        self.assertIn('the rows that "write" has written are then lost', errors)
        self.resume(changed, "--reset=count", "--reset=write")

    def test_a_total_may_not_move_to_another_source(self):
        self.add("x\n", "names.txt")
        topology = counting()
        topology["spouts"].append({**NAMES, "options": {"paths": "names.txt"}})
        self.resume(topology)
        topology["streams"][0]["from"] = "names"
        self.assertIn('input 1 of "count" no longer comes from "read"', self.refused(topology))

    def test_a_table_is_loaded_anew_only_together_with_its_join(self):
        self.add("b\n", "names.txt")
        self.resume(joined())
        self.add("c\n", "names.txt")
        self.add("c\n")
        self.assertIn("--reset join", self.refused(joined(), "--reset=names"))
        self.assertIn("--reset names", self.refused(joined(), "--reset=join"))
        self.assertEqual(self.resume(joined(), "--reset=names", "--reset=join")[0], "b\tb\nc\tc\n")

    def test_a_table_is_shared_out_or_copied_as_its_grouping_says(self):
        self.add("".join(f"{letter}\n" for letter in "abcdef"), "names.txt")
        for name, grouping in ("keyed", None), ("copied", ("shuffle", "all")):
            (self.folder / "in.txt").write_text("")
            for tasks in 2, 5, 1, 3:
                self.add("a\nb\nc\nd\ne\nf\nz\n")
                out, _ = self.finish(self.start(joined(grouping=grouping, numTasks=tasks), f"--state={name}"))
            self.assertEqual(out, "".join(f"{letter}\t{letter}\n" * 4 for letter in "abcdef"))

    def test_partial_counts_are_merged(self):
        for tasks in 3, 2, 4, 1:
            self.add("a\n" * 5)
            total = node("total", "counter", options={"by": "line", "weight": "count"})
            topology = chain(READ, {**COUNT, "numTasks": tasks}, total, SORTED)
            topology["streams"][0]["grouping"] = "shuffle"
            out, _ = self.resume(topology)
        self.assertEqual(out, "a\t22\nb\t1\n")

    def test_state_that_cannot_follow_its_keys_is_refused(self):
        def by_script(tasks):
            topology = chain(READ, {**COUNT, "numTasks": tasks})
            topology["streams"][0]["grouping"] = {"type": "custom", "lua": "return #line"}
            return topology

        for make, reason in [
            (by_script, "does not tell which task"),
            (lambda tasks: chain(READ, script("function process(t) n = 1 end", numTasks=tasks)), "variables"),
            (
                lambda tasks: chain(node("read", "generator", options={"count": 9}, numTasks=tasks), COUNT),
                "its task",
            ),
        ]:
            with self.subTest(reason):
                self.finish(self.start(make(2), f"--state={reason}"))
                self.assertIn(reason, self.finish(self.start(make(3), f"--state={reason}"), 2)[1])


class StateCommandTest(Resuming):
    def look(self, *arguments, status=0, topology="topology.yaml"):
        done = self.invoke("state", topology, "state", *arguments, status=status)
        return done.stdout + done.stderr

    def test_it_shows_positions_and_totals_and_changes_nothing(self):
        best = node("best", "ranker", options={"top": 1})
        self.resume(chain(READ, COUNT, best, node("print", "printer", options={"path": "out.tsv"})))
        (self.folder / "in.txt").unlink()
        before = contents(self.state), (self.folder / "out.tsv").read_text()
        listed = [json.loads(line) for line in self.look("--format=json").splitlines()]
        self.assertEqual([row["component"] for row in listed], ["read", "count", "best", "print"])
        self.assertRegex(listed[0]["position"], r"in\.txt: 3 lines$")
        self.assertCountEqual(self.look("count").splitlines(), ["a\t2", "b\t1"])
        self.assertEqual(self.look("best", "--format=csv"), "line,count\na,2\n")
        self.assertEqual((contents(self.state), (self.folder / "out.tsv").read_text()), before)

    def test_it_works_beside_a_run_that_saves_all_the_time(self):
        load = node("load", "generator", options={"phases": [{"rate": 5000, "for": "1h"}], "keys": 1})
        topology = chain(load, node("count", "counter", options={"by": "key"}), node("print", "printer"))
        self.start(topology, "--state=state", "--checkpoint-interval=1ms")
        wait_until(self.checkpoints)
        counts = [int(self.look("count").partition("\t")[2] or 0) for _ in range(15)]
        self.assertEqual(counts, sorted(counts))

    def test_open_windows_and_variables_are_in_the_rows(self):
        self.add('{"ts": 500}\n{"ts": 1500}\n', "events.jsonl")
        window = {"length": "1s", "time": "ts", "lag": "1h"}
        steps = [
            node("parse", "json-parser", options={"fields": ["ts"]}),
            node("rows", "aggregate", options={"compute": {"n": "count()"}, "window": window}),
        ]
        topology = chain({**READ, "options": {"paths": "events.jsonl", "follow": True}}, *steps)
        tally = script("n = 0 function process(t) n = n + 1 end function finish() emit(n) end")
        topology["bolts"] += [tally, node("echo", "printer")]
        topology["streams"] += [{"from": "read", "to": "mine"}, {"from": "read", "to": "echo"}]
        process = self.start(topology, "--state=state", "--checkpoint-interval=10ms")
        opened(process.stdout).readline()
        wait_until(lambda: self.checkpoints() and self.look("mine") == "2\n")
        self.assertEqual(self.look("rows"), "0\t1000\t1\n1000\t2000\t1\n")

    def test_what_it_cannot_show_is_named(self):
        self.save(counting())
        self.assertIn("cannot read state", self.look(status=1))
        self.assertFalse(self.state.exists())
        self.resume(counting())
        self.assertIn('did you mean "count"', self.look("cuont", status=2))
        self.assertIn("is a spout", self.look("read", status=2))
        self.assertIn("not of this topology", self.look(status=2, topology=ROOT / "topologies/visits.yaml"))
