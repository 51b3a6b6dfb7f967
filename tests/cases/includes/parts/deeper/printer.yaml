spouts:
  - {id: more, type: line-reader, options: {paths: words.txt}}
bolts:
  - {id: print, type: printer, options: {sort: line}}
streams:
  - {from: more, to: print}
