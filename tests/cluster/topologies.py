"""Builds small topologies as JSON."""


def chain(*components):
    ids = [component["id"] for component in components]
    streams = [{"from": sender, "to": receiver} for sender, receiver in zip(ids, ids[1:], strict=False)]
    return {"spouts": components[:1], "bolts": components[1:], "streams": streams}


def node(component, operator, tasks=1, **options):
    options = {name.replace("_", "-"): value for name, value in options.items()}
    return {"id": component, "type": operator, "parallelism": tasks, "options": options}
