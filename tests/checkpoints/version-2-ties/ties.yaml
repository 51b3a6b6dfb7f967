spouts:
  - {id: l, type: csv-reader, options: {paths: [first.csv], fields: [k,t], types: {t: int}}}
  - {id: m, type: csv-reader, options: {paths: [second.csv], fields: [k,t], types: {t: int}}}
bolts:
  - {id: j, type: stream-join, options: {inputs: [{from: l, key: k}, {from: m, key: k, prefix: m_}], time: t, lag: 10s, within: [0s, 5s]}}
streams: [{from: l, to: j}, {from: m, to: j}]
