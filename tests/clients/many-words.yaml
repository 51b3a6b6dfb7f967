spouts:
  - {id: make, type: generator, options: {count: 2000}}
bolts:
  - {id: split, type: shell, options: {command: [python3, on_storm_py.py, Split], fields: [word]}}
  - {id: count, type: aggregate, options: {compute: {words: count()}}}
streams:
  - {from: make, to: split}
  - {from: split, to: count}
