spouts:
  - {id: read, type: line-reader}
bolts:
  - {id: parse, type: json-parser, parallelism: 2, options: {fields: [text]}}
  - {id: tags, type: normalizer, parallelism: 2, options: {mode: hashtags}}
  - {id: count, type: counter, parallelism: 2}
  - {id: rank, type: ranker, options: {top: 100}}
streams:
  - {from: read, to: parse, grouping: shuffle}
  - {from: parse, to: tags, grouping: shuffle}
  - {from: tags, to: count, grouping: {type: fields, args: [tag]}}
  - {from: count, to: rank, grouping: global}
