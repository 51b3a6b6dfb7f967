spouts:
  - {id: child, type: shell-spout, options: {command: [python3, child.py, spout], fields: [n]}}
bolts:
  - {id: check, type: shell, options: {command: [python3, child.py, echo], fields: [n]}}
streams:
  - {from: child, to: check}
