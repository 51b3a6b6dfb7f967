# The spouts that make their tuples up. Its checkpoint was made by
#   storm-run simulate clock.yaml --state clock --duration 450ms
spouts:
  - {id: load, type: generator, parallelism: 2, options: {phases: [{rate: 100, for: 1s}], keys: 5}}
  - {id: words, type: random-words, options: {words: [rain, hail, snow], count: 10}}

bolts:
  - {id: keys, type: counter, options: {by: key}}
  - {id: tally, type: counter}
  - {id: print-keys, type: printer, options: {path: out/keys.csv}}
  - {id: print-tally, type: printer, options: {path: out/tally.csv}}

streams:
  - {from: load, to: keys}
  - {from: words, to: tally}
  - {from: keys, to: print-keys}
  - {from: tally, to: print-tally}
