"""`submit` to a second Nimbus and supervisor, which ask for the login that a storm.yaml names."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

import daemons
import storm_service
import testbed

WORD_COUNT = [daemons.ROOT / "topologies/word-count.yaml", daemons.ROOT / "topologies/data/storm.txt"]
NIMBUS_PORT = storm_service.NIMBUS_PORT + 10
SUPERVISOR_PORT = NIMBUS_PORT + 1
SLOT = storm_service.slots(storm_service.SUPERVISOR_COUNT)[0]
# Storm's digest plugin answers to no other name.
ADDRESS = {"nimbus.seeds": ["localhost"], "nimbus.thrift.port": NIMBUS_PORT}
PASSWORD = "open-sesame"
MODULE = "org.apache.storm.shade.org.apache.zookeeper.server.auth.DigestLoginModule required"


def login(folder, password):
    """The keys of a storm.yaml that logs in with this password."""
    file = folder / f"{password}.conf"
    file.write_text(
        f'StormServer {{ {MODULE} user_tester="{PASSWORD}"; }};\n'
        f'StormClient {{ {MODULE} username="tester" password="{password}"; }};\n'
    )
    return {
        "storm.thrift.transport": "org.apache.storm.security.auth.digest.DigestSaslTransportPlugin",
        "java.security.auth.login.config": str(file),
    }


class LoginTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        shared = {
            **storm_service.CONFIG,
            **ADDRESS,
            **login(cls.folder, PASSWORD),
            "storm.zookeeper.root": f"/{testbed.unique('login')}",
            "storm.local.hostname": "localhost",
            "supervisor.thrift.port": SUPERVISOR_PORT,
            "supervisor.slots.ports": [SLOT],
        }
        for name, main_class, port in [
            ("login-nimbus", "daemon.nimbus.Nimbus", NIMBUS_PORT),
            ("login-supervisor", "daemon.supervisor.Supervisor", SUPERVISOR_PORT),
        ]:
            storm_service.write_config(name, {**shared, "storm.local.dir": str(cls.folder / name)})
            command = storm_service.daemon_command(main_class, f"-Dstorm.conf.file={name}.yaml")
            daemon = daemons.Daemon(
                name, command, [port], lambda port=port: not daemons.is_free(port), storm_service.PRELOAD
            )
            daemon.check_ports()
            cls.addClassCleanup(daemon.stop)
            daemon.launch()
            daemon.wait_until_ready()

    def call(self, *arguments, **config):
        (self.folder / ".storm").mkdir(exist_ok=True)
        (self.folder / ".storm/storm.yaml").write_text(json.dumps({**ADDRESS, **config}))
        return subprocess.run(
            [testbed.STORM_RUN, *arguments, *WORD_COUNT],
            env=testbed.isolated_environment(self.folder),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=240,
        )

    def test_only_the_right_password_runs_the_topology(self):
        for config in login(self.folder, "guess"), {}:
            with self.subTest(config):
                done = self.call("submit", "--wait", **config)
                self.assertEqual(done.returncode, 1)
                self.assertIn("login", done.stderr)
        done = self.call("submit", "--wait", **login(self.folder, PASSWORD))
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(done.stdout, self.call("run").stdout)
