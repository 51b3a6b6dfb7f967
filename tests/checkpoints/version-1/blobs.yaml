# Rows enough for a file of their own. Its checkpoint was made by
#   storm-run blobs.yaml --state blobs
spouts:
  - {id: load, type: generator, options: {count: 2000}}
bolts:
  - {id: print, type: printer, options: {path: out/rows.csv, sort: [key]}}
streams:
  - {from: load, to: print}
