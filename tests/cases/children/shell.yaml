spouts:
  - {id: read, type: line-reader}
bolts:
  - {id: child, type: shell, options: {command: [python3, child.py, echo], fields: [out]}}
streams:
  - {from: read, to: child}
