# No combine: every word travels to its counter.
spouts:
  - {id: read, type: line-reader}
bolts:
  - {id: split, type: normalizer, parallelism: 2, options: {mode: whitespace}}
  - {id: count, type: counter, parallelism: 2}
  - {id: print, type: printer, options: {sort: [-count, word]}}
streams:
  - {from: read, to: split, grouping: shuffle}
  - {from: split, to: count, grouping: {type: fields, args: [word]}}
  - {from: count, to: print, grouping: global}
