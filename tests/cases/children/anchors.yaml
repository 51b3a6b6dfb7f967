spouts:
  - {id: rows, type: values, options: {fields: [a], rows: [a, b, c], reliable: true, max-replays: 0}}
bolts:
  - {id: batch, type: shell, tick: 1h, options: {command: [python3, child.py, batch], fields: [size]}}
  - {id: check, type: shell, options: {command: [python3, child.py, fail_once], fields: [size]}}
streams:
  - {from: rows, to: batch}
  - {from: batch, to: check}
