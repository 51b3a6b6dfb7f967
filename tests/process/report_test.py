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

    def test_a_run_without_input_has_a_page_without_broken_numbers(self) -> None:
        for command in ("run", "simulate"):
            self.finish(self.start(echo_and_count(), "--report=report.html", command=command))
            page = (self.folder / "report.html").read_text()
            self.assertEqual(page.count('<svg class="chart'), 4 * 4)
            self.assertNotRegex(page, r"(?<![a-z])(nan|inf)(?![a-z])")
