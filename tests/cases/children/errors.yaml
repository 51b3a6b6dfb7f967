spouts:
  - {id: rows, type: values, options: {fields: [a], rows: [fine, poison], reliable: true, max-replays: 0}}
bolts:
  - {id: child, type: shell, options: {command: [python3, child.py, poisoned, fail], fields: [a]}}
  - {id: records, type: map, options: {set: {bad: "'bad: ' .. record"}, keep: []}}
  - {id: print, type: printer}
streams:
  - {from: rows, to: child}
  - {from: rows, to: records, grouping: {type: shuffle, streamId: errors}}
  - {from: records, to: print}
