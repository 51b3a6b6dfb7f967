spouts:
  - {id: read, type: line-reader}
bolts:
  - id: child
    type: shell
    options: {command: [python3, child.py, receivers], fields: [word], streams: {told: [word, from, to]}}
  - {id: keyed, type: shell, parallelism: 3, options: {command: [python3, child.py, count]}}
  - {id: show, type: printer}
streams:
  - {from: read, to: child}
  - {from: child, to: keyed, grouping: {type: fields, args: [word]}}
  - {from: child, to: show, grouping: {type: global, streamId: told}}
