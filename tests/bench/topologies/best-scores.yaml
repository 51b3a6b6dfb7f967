spouts:
  - {id: read, type: csv-reader, options: {fields: [key, score], types: {key: int, score: int}}}
bolts:
  - {id: best, type: ranker, parallelism: auto, options: {by: key, order-by: score, top: 1}}
