spouts:
  - {id: read, type: line-reader}
bolts:
  - {id: child, type: shell, options: {command: [python3, child.py, say], fields: [out]}}
  - {id: other, type: shell, options: {command: [python3, child.py, count]}}
  - {id: print, type: printer, parallelism: 2, options: {with-task: true}}
streams:
  - {from: read, to: child}
  - {from: child, to: other, grouping: direct}
  - {from: child, to: print, grouping: direct}
