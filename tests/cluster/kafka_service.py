"""Apache Kafka on loopback: one broker that is its own controller, with a plain and a secure listener."""

import subprocess
import uuid

import daemons
from daemons import FOLDER, HOST, PORT_OFFSET, Daemon

HOME = FOLDER / "kafka"
DATA = FOLDER / "kafka-data"
PROPERTIES = HOME / "server.properties"
CERTIFICATE = HOME / "certificate.pem"
KEY_STORE = HOME / "key-and-certificate.pem"

PORTS = {"PLAINTEXT": 9092 + PORT_OFFSET, "CONTROLLER": 9093 + PORT_OFFSET, "SASL_SSL": 9094 + PORT_OFFSET}
BROKERS = f"{HOST}:{PORTS['PLAINTEXT']}"
SECURE_BROKERS = f"{HOST}:{PORTS['SASL_SSL']}"
USERNAME = "tester"
PASSWORD = "password-for-tests"

# What librdkafka needs to log in at SECURE_BROKERS.
LOGIN = {
    "security.protocol": "SASL_SSL",
    "sasl.mechanism": "PLAIN",
    "sasl.username": USERNAME,
    "sasl.password": PASSWORD,
    "ssl.ca.location": str(CERTIFICATE),
}

CONFIG = {
    "process.roles": "broker,controller",
    "node.id": 1,
    "controller.quorum.voters": f"1@{HOST}:{PORTS['CONTROLLER']}",
    "controller.listener.names": "CONTROLLER",
    "listeners": ",".join(f"{name}://{HOST}:{port}" for name, port in PORTS.items()),
    "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
    "log.dirs": DATA,
    "sasl.enabled.mechanisms": "PLAIN",
    "listener.name.sasl_ssl.plain.sasl.jaas.config": (
        f'org.apache.kafka.common.security.plain.PlainLoginModule required user_{USERNAME}="{PASSWORD}";'
    ),
    "ssl.keystore.type": "PEM",
    "ssl.keystore.location": KEY_STORE,
    # A mistyped topic is an error, and a message stays whatever its timestamp.
    "auto.create.topics.enable": "false",
    "log.retention.ms": -1,
    # There is one broker, and groups form at once.
    "offsets.topic.replication.factor": 1,
    "offsets.topic.num.partitions": 1,
    "transaction.state.log.replication.factor": 1,
    "transaction.state.log.min.isr": 1,
    "transaction.state.log.num.partitions": 1,
    "group.initial.rebalance.delay.ms": 0,
    "group.min.session.timeout.ms": 1000,
    # Few threads and little memory.
    "num.network.threads": 2,
    "num.io.threads": 2,
    "background.threads": 2,
    "log.cleaner.dedupe.buffer.size": 4 << 20,
}


def java(*arguments: str) -> list[str]:
    return daemons.java([HOME / "lib/*"], *arguments, heap_mb=512)


def broker_answers() -> bool:
    login = [f"-X{key}={value}" for key, value in LOGIN.items()]
    for address, options in (BROKERS, []), (SECURE_BROKERS, login):
        listing = subprocess.run(
            ["kcat", "-L", "-m", "2", "-b", address, *options], capture_output=True, text=True
        )
        if f"broker 1 at {address}" not in listing.stdout:
            return False
    return True


BROKER = Daemon(
    "kafka", java("-Dlog.level=info", "kafka.Kafka", str(PROPERTIES)), list(PORTS.values()), broker_answers
)
STAGES = [[BROKER]]
VARIABLES = {
    "KAFKA_BROKERS": BROKERS,
    "KAFKA_SECURE_BROKERS": SECURE_BROKERS,
    "KAFKA_SASL_MECHANISM": LOGIN["sasl.mechanism"],
    "KAFKA_USERNAME": USERNAME,
    "KAFKA_PASSWORD": PASSWORD,
    "KAFKA_CA_FILE": str(CERTIFICATE),
}


def make_certificate() -> None:
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-noenc", "-days", "365"]
    names = ["-subj", f"/CN={HOST}", "-addext", f"subjectAltName=IP:{HOST},DNS:localhost"]
    key = daemons.run([*request, *names, "-keyout", "-", "-out", CERTIFICATE], "make a certificate")
    KEY_STORE.write_text(key + CERTIFICATE.read_text())


def install() -> None:
    """Makes the install, with no topic of an earlier run."""
    daemons.fetch_jars("kafka", HOME / "lib")
    daemons.make_empty(DATA)
    make_certificate()
    PROPERTIES.write_text("".join(f"{key}={value}\n" for key, value in CONFIG.items()))
    options = ["--config", str(PROPERTIES), "--cluster-id", uuid.uuid4().hex[:22]]
    daemons.run(java("kafka.tools.StorageTool", "format", *options), "format Kafka's storage")
