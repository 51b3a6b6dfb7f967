spouts:
  - {id: rows, type: values, options: {fields: [a], rows: [fine, poison]}}
bolts:
  - {id: child, type: shell, options: {command: [python3, child.py, poisoned, fail], fields: [a]}}
  - {id: records, type: map, options: {set: {a: "'bad: ' .. record"}, keep: []}}
streams:
  - {from: rows, to: child}
  - {from: child, to: records, grouping: {type: shuffle, streamId: errors}}
