spouts:
  - {id: left, type: csv-reader, options: &columns {fields: [key, score], types: {key: int, score: int}}}
  - {id: right, type: csv-reader, options: *columns}
bolts:
  - id: join
    type: co-group
    options:
      inputs:
        - {from: left, key: [key]}
        - {from: right, key: [key], prefix: right_}
      compute:
        pairs: count()
        total: sum(score)
        least: min(right_score)
        most: max(score)
        scores: distinct(right_score)
streams:
  - {from: left, to: join}
  - {from: right, to: join}
