spouts:
  - {id: sentences, type: shell-spout, options: {command: [python3, on_storm_py.py, Sentences], fields: [sentence]}}
bolts:
  - {id: split, type: shell, parallelism: 2, options: {command: [python3, on_storm_py.py, Split], fields: [word]}}
  - {id: count, type: counter}
streams:
  - {from: sentences, to: split}
  - {from: split, to: count}
