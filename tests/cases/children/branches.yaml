spouts:
  - {id: read, type: line-reader, options: {reliable: true, max-replays: 1}}
bolts:
  - {id: split, type: normalizer, parallelism: 2}
  - {id: child, type: shell, options: {command: [python3, child.py, poisoned, fail], fields: [word]}}
streams:
  - {from: read, to: split}
  - {from: split, to: child}
