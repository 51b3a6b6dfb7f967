"""Completes the parts of topologies that the manual shows, so that they can be checked."""

import re
from typing import Any

from blocks import Block, parse


def is_whole(document: Any) -> bool:
    """Whether it is a topology rather than a fragment of one."""
    if not isinstance(document, dict):
        return False
    spouts = document.get("spouts", [])
    is_chain = any("id" not in spout for spout in spouts) or (len(spouts) == 1 and "bolts" in document)
    return "includes" in document or is_chain or ("spouts" in document and "streams" in document)


def completed(block: Block) -> dict[str, Any]:
    """The topology that a fragment stands in."""
    fragment = parse(block.text)
    if "options-of" in block.note:
        fragment = [{"id": "example", "type": block.note["options-of"], "options": fragment}]
    elif "grouping" in fragment:
        fragment = [{"from": "source", "to": "sink", **fragment}]
    if isinstance(fragment, list):
        fragment = {
            "streams": [item for item in fragment if "from" in item],
            "bolts": [item for item in fragment if "from" not in item],
        }
    components = fragment.pop("spouts", []) + fragment.pop("bolts", [])
    streams = fragment.pop("streams", [])

    def add(name: str, stand_in: Any) -> None:
        if isinstance(stand_in, list):
            stand_in = {"type": "values", "options": {"fields": stand_in, "rows": [[0] * len(stand_in)]}}
        if all(component["id"] != name for component in components):
            components.append({"id": name, **stand_in})

    def is_spout(component: dict[str, Any]) -> bool:
        return bool(re.search("reader|spout|values|generator|random-words", component.get("type", "")))

    given = block.note.get("given", {})
    for name, stand_in in given.items():
        add(name, stand_in)
    for stream in streams:
        add(stream["from"], {"type": "line-reader"})
        add(stream["to"], {"type": "discard"})
    for bolt in [component for component in components if not is_spout(component)]:
        if all(stream["to"] != bolt["id"] for stream in streams):
            senders = [each["from"] for each in bolt.get("options", {}).get("inputs", [])]
            if not senders:
                add("source", {"type": "line-reader"})
            streams += [{"from": sender, "to": bolt["id"]} for sender in senders or ["source"]]
    if not components:
        add("source", {"type": "line-reader"})
    spouts = [component for component in components if is_spout(component)]
    for spout in spouts:
        if all(stream["from"] != spout["id"] or "streamId" in str(stream) for stream in streams):
            add(f"after-{spout['id']}", {"type": "discard"})
            streams.append({"from": spout["id"], "to": f"after-{spout['id']}"})
    bolts = [component for component in components if not is_spout(component)]
    return {**fragment, "spouts": spouts, "bolts": bolts, "streams": streams}
