"""--state: what a later run makes of the folder, of changed topologies and of changed files."""

import json
import resource
import shutil
import signal

from harness import Json, chain, node, opened, wait_until
from resuming import READ, SORTED, Resuming, contents, counting


class StateTest(Resuming):
    def test_a_run_adds_what_has_been_appended(self) -> None:
        self.assertEqual(self.resume(counting())[0], "a\t2\nb\t1\n")
        self.add("b\nc\n")
        self.assertEqual(self.resume(counting(), "--stats-json=stats.json")[0], "a\t2\nb\t2\nc\t1\n")
        self.assertEqual(self.stats()["components"]["read"]["emitted"], 2)
        self.assertEqual(len(self.checkpoints()), 2)

    def test_a_last_line_with_no_end_counts_and_is_read_again(self) -> None:
        for config in {}, {"topology.max.spout.pending": 1}:
            with self.subTest(config=config):
                shutil.rmtree(self.state, ignore_errors=True)
                (self.folder / "in.txt").write_text("")
                topology = {**counting(), "config": config}
                for more, counts in [
                    ("\ufeffr", "r\t1\n"),
                    ("ain\nra", "ra\t1\nrain\t1\n"),
                    ("", "ra\t1\nrain\t1\n"),
                    ("in\r", "rain\t2\n"),
                    ("\nsun\n", "rain\t2\nsun\t1\n"),
                ]:
                    self.add(more)
                    self.assertEqual(self.resume(topology, "--checkpoint-interval=1ms"), (counts, ""))

    def test_files_cut_anywhere_give_the_rows_of_an_unbroken_run(self) -> None:
        texts = {"a.csv": 'k,v\r\n"x\r\ny",12\r\nz,345', "b.csv": "k,v\rp,67\r\rq,89\r"}
        read = node("read", "csv-reader", options={"paths": "*.csv", "fields": ["k", "v"]})
        topology = chain(read, node("print", "printer", options={"path": "out.jsonl"}))
        for size in range(4, 24):
            for name, text in texts.items():
                (self.folder / name).write_bytes(text[:size].encode())
            self.resume(topology, "--on-error=skip")
        rows = [json.loads(line) for line in (self.folder / "out.jsonl").read_text().splitlines()]
        self.assertEqual(
            sorted((row["k"], row["v"]) for row in rows),
            [("p", "67"), ("q", "89"), ("x\r\ny", "12"), ("z", "345")],
        )

    def test_a_last_line_with_no_end_is_not_late(self) -> None:
        self.add("t\n1000\n2000", "a.csv")
        self.add("t\n50000\n90000", "b.csv")
        for tasks in 1, 2:
            options = {"paths": "*.csv", "fields": ["t"], "types": {"t": "int"}}
            window = {"length": "10s", "time": "t"}
            topology = chain(
                node("read", "csv-reader", options=options, parallelism=tasks),
                node("count", "aggregate", options={"compute": {"rows": "count()"}, "window": window}),
                node("print", "printer", options={"format": "json"}),
            )
            out, _ = self.finish(self.start(topology, f"--state=state-{tasks}"))
            self.assertEqual([json.loads(line)["rows"] for line in out.splitlines()], [2, 1, 1])

    def test_a_last_line_that_cannot_wait_is_taken_as_whole(self) -> None:
        self.add("ra")
        topology = chain(
            READ, node("wc", "pipe", options={"command": ["wc", "-l"]}), node("print", "printer")
        )
        self.assertEqual(self.resume(topology)[0], "4\n")
        self.add("in\n")
        self.assertIn("in.txt:4: an earlier run took this line as whole", self.resume(topology, status=1)[1])

    def test_a_last_line_does_not_wait_for_a_spout_that_never_ends(self) -> None:
        self.add("last")
        topology = chain(READ, node("print", "printer"))
        topology["spouts"].append(node("log", "line-reader", options={"paths": "app.log", "follow": True}))
        topology["streams"].append({"from": "log", "to": "print"})
        process = self.start(topology, "--state=state")
        self.assertEqual([opened(process.stdout).readline() for _ in range(4)][-1], "last\n")

    def test_parallelism_may_change_and_tasks_stay(self) -> None:
        self.resume(counting(parallelism=4))
        for parallelism, executors in (1, 1), (3, 3), (9, 4):
            self.add("a\n")
            out, _ = self.resume(counting(parallelism=parallelism), "--stats-json=stats.json")
            count = self.stats()["components"]["count"]
            self.assertEqual((len(count["executors"]), len(count["tasks"])), (executors, 4))
        self.assertEqual(out, "a\t5\nb\t1\n")

    def test_a_change_that_the_state_depends_on_is_refused(self) -> None:
        def topology(by: str = "line", length: str = "1h") -> Json:
            count = node("count", "counter", options={"by": by, "window": {"length": length}})
            return chain(READ, node("copy", "map", options={"set": {"other": "line"}}), count)

        self.resume(topology())
        saved = contents(self.state)
        for changed, reason in [
            (topology(by="other"), 'the key of "count" was "[line]" and is now "[other]"'),
            (topology(length="2h"), 'the window of "count" was'),
            (chain(READ, node("total", "counter")), 'no longer has "count"'),
        ]:
            with self.subTest(reason):
                self.assertIn(reason, self.resume(changed, status=2)[1])
                self.assertEqual(contents(self.state), saved)

    def test_stdin_is_refused(self) -> None:
        self.assertIn("stdin cannot be read again", self.resume(counting(), "-", status=2)[1])

    def test_state_that_cannot_be_saved_is_named(self) -> None:
        _, errors = self.resume(chain(READ, node("cat", "pipe", options={"command": ["cat"]})))
        self.assertIn('warning: "cat": a checkpoint cannot hold', errors)

    def test_a_change_from_a_default_names_it(self) -> None:
        def topology(**options: object) -> Json:
            return chain(READ, node("count", "counter"), node("best", "ranker", options=options))

        self.resume(topology())
        self.resume(topology(top=10))
        self.assertIn('top of "best" was "10" and is now "3"', self.resume(topology(top=3), status=2)[1])
        self.assertIn("was left out and", self.resume(topology(**{"rank-field": "place"}), status=2)[1])

    def test_a_damaged_checkpoint_gives_way_to_the_one_before(self) -> None:
        self.resume(counting())
        for extra, (cut, stray) in enumerate(
            [(slice(-9, None), b""), (slice(40, 41), b"?"), (slice(None), b"")], 3
        ):
            self.add("a\n")
            self.resume(counting())
            newest = self.checkpoints()[-1]
            damaged = bytearray(newest.read_bytes())
            damaged[cut] = stray
            newest.write_bytes(damaged)
            out, errors = self.resume(counting())
            self.assertEqual(out, f"a\t{extra}\nb\t1\n")
            self.assertIn("so the one before it is tried", errors)

    def test_with_no_usable_checkpoint_it_does_not_start_from_zero(self) -> None:
        self.resume(counting())
        for checkpoint in self.checkpoints():
            checkpoint.write_bytes(b"gone")
        saved = contents(self.state)
        out, errors = self.resume(counting(), status=1)
        self.assertEqual((out, contents(self.state)), ("", saved))
        self.assertIn("no checkpoint in state is usable", errors)

    def test_a_full_disk_keeps_the_last_good_checkpoint(self) -> None:
        self.resume(counting())
        self.add("".join(f"word {number}\n" for number in range(5000)))
        limited = self.invoke(
            "topology.yaml", "--state=state", status=1, limits={resource.RLIMIT_FSIZE: 4096}
        )
        self.assertIn("cannot write a checkpoint", limited.stderr)
        out, errors = self.resume(counting())
        self.assertEqual((len(out.splitlines()), errors), (5002, ""))

    def test_a_replaced_input_is_noticed(self) -> None:
        self.resume(counting())
        for text, cause in ("x\ny\nz\nlonger\n", "replaced or changed"), ("a\n", "truncated or replaced"):
            (self.folder / "in.txt").write_text(text)
            self.assertIn(cause, self.resume(counting(), status=1)[1])

    def test_a_replaced_output_is_noticed(self) -> None:
        topology = chain(READ, node("print", "printer", options={"path": "out.txt"}))
        self.resume(topology)
        (self.folder / "out.txt").write_text("something else\n")
        self.assertIn("out.txt does not hold the 6 bytes", self.resume(topology, status=1)[1])
        self.assertEqual((self.folder / "out.txt").read_text(), "something else\n")

    def test_an_output_may_move_but_not_to_stdout(self) -> None:
        self.resume(chain(READ, node("print", "printer", options={"path": "out.txt"})))
        self.add("c\n")
        self.assertIn(
            'go on with that "path"', self.resume(chain(READ, node("print", "printer")), status=1)[1]
        )
        (self.folder / "out.txt").rename(self.folder / "moved.txt")
        self.resume(chain(READ, node("print", "printer", options={"path": "moved.txt"})))
        self.assertEqual((self.folder / "moved.txt").read_text(), "a\nb\na\nc\n")

    def test_a_changed_script_grouping_is_refused(self) -> None:
        topology = counting()
        for chunk, status in ("return 0", 0), ("return 1", 2):
            topology["streams"][0]["grouping"] = {"type": "custom", "lua": chunk}
            self.resume(topology, status=status)

    def test_what_a_filter_has_buffered_gets_into_the_last_checkpoint(self) -> None:
        grep = node("grep", "pipe", options={"command": ["grep", "a"]})
        again = node("again", "pipe", options={"command": ["cat"], "field": "count"})
        for _ in range(2):
            self.assertEqual(self.resume(chain(READ, grep, node("count", "counter"), again))[0], "2\n")

    def test_all_readers_of_files_go_on(self) -> None:
        topology = counting()
        topology["spouts"].append(node("other", "line-reader", options={"paths": "other.txt"}))
        topology["streams"].append({"from": "other", "to": "count"})
        for run in range(1, 4):
            self.add("b\n")
            self.add("c\n", "other.txt")
            self.assertEqual(self.resume(topology)[0], f"a\t2\nb\t{run + 1}\nc\t{run}\n")

    def test_a_second_run_is_locked_out_and_a_signal_stops_the_first_at_a_checkpoint(self) -> None:
        topology = chain({**READ, "options": {"paths": "in.txt", "follow": True}}, node("print", "printer"))
        first = self.start(topology, "--state=state")
        self.assertEqual([opened(first.stdout).readline() for _ in range(3)], ["a\n", "b\n", "a\n"])
        wait_until(self.checkpoints)
        self.assertIn("in use by another run", self.resume(topology, status=1)[1])
        first.terminate()
        self.assertIn("stopped at a checkpoint", self.finish(first, 128 + signal.SIGTERM)[1])
        self.add("c\n")
        self.assertEqual(opened(self.start(topology, "--state=state").stdout).readline(), "c\n")


class AppendedInputTest(Resuming):
    """What is added to a file is read, or the run is refused."""

    def joined(self, names: Json, **rows: object) -> Json:
        inputs = [{"from": "read"}, {"from": "names"}]
        topology = chain(
            {**READ, "options": {"paths": "in.txt", **rows}},
            node("join", "hash-join", options={"inputs": inputs}),
            SORTED,
        )
        topology["spouts"].append(names)
        topology["streams"].append({"from": "names", "to": "join"})
        return topology

    def test_the_first_input_of_a_join_goes_on_though_it_ended_first(self) -> None:
        names = node("names", "values", options={"fields": ["name"], "rows": ["b", "c"], "after": "read"})
        self.assertEqual(self.resume(self.joined(names))[0], "b\tb\n")
        self.add("c\n")
        self.assertEqual(self.resume(self.joined(names)), ("b\tb\nc\tc\n", ""))

    def test_a_table_that_has_been_joined_with_cannot_grow(self) -> None:
        names = node("names", "line-reader", options={"paths": "names*.txt", "field": "name"})
        topology = self.joined(names, after="names")
        self.add("b\n", "names.txt")
        self.resume(topology)
        self.add("b\n")
        self.assertEqual(self.resume(topology)[0], "b\tb\nb\tb\n")
        saved = contents(self.state)
        self.add("a\n", "names-2.txt")
        self.assertIn("names-2.txt is new", self.resume(topology, status=1)[1])
        self.add("a\n", "names.txt")
        self.assertIn("names.txt has grown", self.resume(topology, status=1)[1])
        self.assertEqual(contents(self.state), saved)

    def test_a_file_goes_on_beside_one_that_is_followed(self) -> None:
        topology = chain(READ, node("print", "printer"))
        follow = {"paths": "live.txt", "follow": True, "after": "read"}
        topology["spouts"].append(node("live", "line-reader", options=follow))
        topology["streams"].append({"from": "live", "to": "print"})
        for lines in ["a", "b", "a", "c", "live"], ["c", "live"]:
            self.add("c\n")
            self.add("live\n", "live.txt")
            process = self.start(topology, "--state=state")
            self.assertCountEqual([opened(process.stdout).readline().strip() for _ in lines], lines)
            process.terminate()
            self.finish(process, 128 + signal.SIGTERM)
