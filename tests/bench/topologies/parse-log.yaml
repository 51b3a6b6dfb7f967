spouts:
  - {id: read, type: line-reader}
bolts:
  - {id: parse, type: regex-parser, parallelism: auto, options: {preset: nginx}}
  - {id: count, type: counter, options: {by: status}}
