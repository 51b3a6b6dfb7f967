# Keys that are too many for a checkpoint's own file. Its checkpoint was made by
#   storm-run simulate blobs.yaml --state blobs --duration 1s
spouts:
  - {id: load, type: generator, options: {phases: [{rate: 5000, for: 2s}]}}
bolts:
  - {id: keys, type: map, options: {set: {key: seq % 6000}, keep: [key]}}
  - {id: count, type: counter}
  - {id: once, type: dedupe, options: {memory: 256KiB}}
  - {id: counts, type: aggregate, options: {by: count, compute: {keys: count()}}}
  - {id: passed, type: aggregate, options: {compute: {keys: count()}}}
  - {id: print-counts, type: printer, options: {path: out/counts.csv}}
  - {id: print-passed, type: printer, options: {path: out/passed.csv}}
streams:
  - {from: load, to: keys}
  - {from: keys, to: count}
  - {from: keys, to: once}
  - {from: count, to: counts}
  - {from: once, to: passed}
  - {from: counts, to: print-counts}
  - {from: passed, to: print-passed}
