"""Every release must go on from the checkpoints in tests/checkpoints, which never change."""

import shutil
import subprocess

from harness import PROGRAM, ROOT, ProcessTest, append, wait_until


class Stored(ProcessTest):
    version: str

    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(ROOT / "tests/checkpoints" / self.version, self.folder, dirs_exist_ok=True)

    def outputs(self, *arguments: str) -> dict[str, list[bytes]]:
        self.assertNotIn("unusable", self.invoke(*arguments).stderr)
        return {file.name: sorted(file.read_bytes().splitlines()) for file in (self.folder / "out").iterdir()}

    def emitted(self, spout: str) -> int:
        return int(self.stats()["components"][spout]["emitted"])

    def resume_files(self, topology: str, state: str) -> None:
        append(self.folder / "events.csv", (self.folder / "later-events.csv").read_text())
        resumed = self.outputs(topology, f"--state={state}", "--stats-json=stats.json")
        self.assertEqual(self.emitted("read"), 20)
        self.assertEqual(resumed, self.outputs(topology))


class VersionOneTest(Stored):
    version = "version-1"

    def test_files(self) -> None:
        self.resume_files("files.yaml", "files")

    def test_joins_whose_rows_are_packed(self) -> None:
        shutil.copytree(ROOT / "tests/checkpoints/version-1-packed", self.folder, dirs_exist_ok=True)
        self.resume_files("files.yaml", "packed")

    def test_clock(self) -> None:
        resumed = self.outputs("simulate", "clock.yaml", "--state=clock", "--stats-json=stats.json")
        self.assertEqual(self.emitted("words"), 6)
        self.assertEqual(resumed, self.outputs("simulate", "clock.yaml"))

    def test_blobs(self) -> None:
        resumed = self.outputs("blobs.yaml", "--state=blobs", "--stats-json=stats.json")
        self.assertEqual(self.emitted("load"), 0)
        self.assertEqual(resumed, self.outputs("blobs.yaml"))

    def test_a_script_that_saved_no_variables(self) -> None:
        shutil.copytree(ROOT / "tests/checkpoints/version-1-script", self.folder, dirs_exist_ok=True)
        for expected, warns in ("1\n", True), ("2\n", False):
            append(self.folder / "lines.txt", "more\n")
            done = self.invoke("script.yaml", "--state=script")
            self.assertEqual((done.stdout, "start afresh" in done.stderr), (expected, warns))

    def test_a_damaged_blob_is_noticed(self) -> None:
        *older, _ = sorted(self.folder.glob("blobs/checkpoint-*"))
        for checkpoint in older:
            checkpoint.unlink()
        blob = next(self.folder.glob("blobs/blob-*"))
        blob.write_bytes(blob.read_bytes().replace(b"k1", b"k2"))
        self.assertIn(f"{blob.name} is damaged", self.invoke("blobs.yaml", "--state=blobs", status=1).stderr)

    def test_follow(self) -> None:
        append(self.folder / "names.txt", "u10\n")
        process = self.enterContext(
            subprocess.Popen([PROGRAM, "follow.yaml", "--state=follow"], cwd=self.folder)
        )
        self.addCleanup(process.kill)
        output = self.folder / "out/followed.csv"
        wait_until(lambda: "u10" in output.read_text())
        self.assertEqual(output.read_text().split(), ["line", "u1", "u2", "u2", "u9", "u10"])


class VersionTwoTest(Stored):
    version = "version-2"

    def test_keyed_state(self) -> None:
        self.resume_files("keyed.yaml", "keyed")

    def test_blobs(self) -> None:
        resumed = self.outputs("simulate", "blobs.yaml", "--state=blobs", "--stats-json=stats.json")
        self.assertLess(self.emitted("load"), 5001)
        self.assertEqual(resumed, self.outputs("simulate", "blobs.yaml"))

    def test_a_join_that_held_the_second_input_of_a_tie_first(self) -> None:
        shutil.copytree(ROOT / "tests/checkpoints/version-2-ties", self.folder, dirs_exist_ok=True)
        done = self.invoke("ties.yaml", "--state=ties")
        self.assertEqual([line.split()[0] for line in done.stdout.splitlines()], ["a", "b"])
