# The all grouping takes a signal to every task. Here it clears the counters between two texts, so only the
# second is counted:
#   echo 'Rain, rain, go away' | storm-run topologies/signals.yaml
name: signals

spouts:
  - {id: old-text, type: line-reader, options: {paths: data/storm.txt}}
  - id: refresh
    type: values
    options: {stream: signals, fields: [action], rows: [[refreshCache]], after: old-text}
  - {id: new-text, type: line-reader, options: {after: refresh}}

bolts:
  - {id: split, type: normalizer, parallelism: 2}
  - {id: count, type: counter, parallelism: 3}
  - {id: print, type: printer, options: {sort: [-count, word]}}

streams:
  - {from: old-text, to: split, grouping: shuffle}
  - {from: new-text, to: split, grouping: shuffle}
  - {from: split, to: count, grouping: {type: fields, args: [word]}}
  - {from: refresh, to: count, grouping: {type: all, streamId: signals}}
  - {from: count, to: print, grouping: global}
