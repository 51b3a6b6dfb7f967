"""Where --report may write. report_check.py looks at the page."""

from harness import ProcessTest, echo_and_count


class ReportTest(ProcessTest):
    def test_a_bad_path_is_refused_before_the_run(self) -> None:
        for options, status, message in (
            (["--report=missing/report.html"], 1, "cannot write missing/report.html"),
            (["--report=topology.yaml"], 1, "topology.yaml: it is also an input"),
            (["--report=out", "--stats-json=./out"], 1, "another output of the run goes there too"),
        ):
            process = self.start(echo_and_count(), *options)
            self.assertEqual(process.wait(), status)
            self.assertIn(message, self.finish(process, status)[1])

    def test_no_file_of_the_topology_is_written_over(self) -> None:
        files = {"outer.yaml": "includes: [inner.yaml]", "inner.yaml": "name: ${name}", "names": "name=kept"}
        for name, text in files.items():
            (self.folder / name).write_text(text)
        topology = {**echo_and_count(), "includes": ["outer.yaml"]}
        for command, option in (("run", "--report"), ("advise", "--write")):
            for name, text in files.items():
                process = self.start(topology, "--properties=names", f"{option}={name}", command=command)
                self.assertIn(f"{name}: it is also an input", self.finish(process, 1)[1])
                self.assertEqual((self.folder / name).read_text(), text)

    def test_a_run_without_input_has_a_page_without_broken_numbers(self) -> None:
        for command in ("run", "simulate"):
            self.finish(self.start(echo_and_count(), "--report=report.html", command=command))
            page = (self.folder / "report.html").read_text()
            self.assertEqual(page.count('<svg class="chart'), 4 * 4)
            self.assertNotRegex(page, r"(?<![a-z])(nan|inf)(?![a-z])")
