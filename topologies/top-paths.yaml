# The three paths most asked for in each minute of an nginx access log:
#   storm-run topologies/top-paths.yaml topologies/data/access.log
# Requests that are not HTTP count under an empty path.
name: top-paths

spouts:
  - {id: read, type: line-reader}

bolts:
  - {id: parse, type: regex-parser, parallelism: 2, options: {preset: nginx}}
  - id: drop-query
    type: regex-parser
    parallelism: 2
    options: {field: path, pattern: '^(?P<path>[^?]*)', keep: [time]}
  - id: count
    type: counter
    parallelism: 2
    options:
      by: path
      # With no lag, lines and files may come in any order. Add one to follow a live log.
      window: {length: 1m, time: time}
  - {id: rank, type: ranker, options: {top: 3}}
  - {id: print, type: printer}

streams:
  - {from: read, to: parse, grouping: shuffle}
  - {from: parse, to: drop-query, grouping: shuffle}
  - {from: drop-query, to: count, grouping: {type: fields, args: [path]}}
  - {from: count, to: rank, grouping: global}
  - {from: rank, to: print, grouping: global}
