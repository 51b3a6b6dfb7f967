# The join has one task, so the whole output is in key order.
spouts:
  - {id: left, type: csv-reader, options: &columns {fields: [id, value], types: {id: int}}}
  - {id: right, type: csv-reader, options: *columns}
bolts:
  - id: join
    type: co-group
    options:
      inputs:
        - {from: left, key: [id]}
        - {from: right, key: [id], prefix: right_}
streams:
  - {from: left, to: join}
  - {from: right, to: join}
