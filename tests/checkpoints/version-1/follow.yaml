# Its checkpoint was made by
#   storm-run follow.yaml --state follow --duration 300ms
spouts:
  - {id: read, type: line-reader, options: {paths: names.txt, follow: true}}
bolts:
  - {id: print, type: printer, options: {path: out/followed.csv}}
streams:
  - {from: read, to: print}
