"""Builds small topologies as JSON."""

from typing import Any

Json = dict[str, Any]


def chain(*components: Json) -> Json:
    ids = [component["id"] for component in components]
    streams = [{"from": sender, "to": receiver} for sender, receiver in zip(ids, ids[1:], strict=False)]
    return {"spouts": list(components[:1]), "bolts": list(components[1:]), "streams": streams}


def node(component: str, operator: str, tasks: int = 1, **options: object) -> Json:
    options = {name.replace("_", "-"): value for name, value in options.items()}
    return {"id": component, "type": operator, "parallelism": tasks, "options": options}
