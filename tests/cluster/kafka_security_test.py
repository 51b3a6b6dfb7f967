"""Logins over TLS, against a real broker."""

from pathlib import Path

import testbed
from builders import chain, node
from kafka_runs import PRINT, KafkaTest, reader, writer


class Security(KafkaTest):
    def secure(self, make, topic, **options):
        login = {**testbed.LOGIN, "sasl.password": "${ENV-PASSWORD}"}
        return make(topic, testbed.SECURE_BROKERS, properties=login, **options)

    def test_a_login_works_and_its_password_is_written_nowhere(self):
        password = testbed.LOGIN["sasl.password"]
        source, topic = self.topic(["a"]), self.topic()
        topology = chain(self.secure(reader, source, until_end=True), self.secure(writer, topic))
        views = ["--stats", "--stats-json=stats.json", "--report=report.html"]
        self.start(topology, "--state=state", *views, PASSWORD=password).ends()
        load = node("load", "generator", phases=[{"rate": 2000, "for": "1s"}])
        to_size = chain(load, {**self.secure(writer, topic), "cost": "1ms"})
        self.start(to_size, "--simulate", "--write=tuned.yaml", command="advise", PASSWORD=password).ends()
        self.command("graph", "tuned.yaml", PASSWORD=password).ends()
        self.command("tuned.yaml", PASSWORD=password).ends()
        self.assertEqual(len(testbed.consume(topic)), 2001)
        for file in filter(Path.is_file, self.folder.rglob("*")):
            self.assertNotIn(password.encode(), file.read_bytes(), file)

    def test_a_failed_login_is_named(self):
        topology = chain(self.secure(reader, self.topic()), PRINT)
        authority = "--set=read.options.properties.ssl.ca.location="
        wrong = self.start(topology, PASSWORD="not-the-password")
        untrusted = self.start(topology, authority + "probe", PASSWORD="unsent")
        no_file = self.start(topology, authority + "no.pem", PASSWORD="unsent")
        self.assertIn(f"cannot log in to Kafka at {testbed.SECURE_BROKERS}", wrong.ends(1).err)
        self.assertNotIn("not-the-password", wrong.err)
        self.assertIn("certificate verify failed", untrusted.ends(1).err)
        self.assertIn("ssl.ca.location", no_file.ends(1).err)
