# Every 5 seconds, the ten hashtags of the last 5 minutes, from JSON lines with "ts" and "text":
#   storm-run topologies/trending-hashtags.yaml < topologies/data/posts.jsonl
name: trending-hashtags

spouts:
  - {id: read, type: line-reader}

bolts:
  - id: parse
    type: json-parser
    parallelism: 40
    options:
      fields: [text, ts]
      types: {ts: time}  # ISO 8601, or milliseconds since 1970
  - id: tags
    type: normalizer
    parallelism: 4
    options: {mode: hashtags, keep: [ts]}
  - id: block
    type: blocklist
    parallelism: 4
    options: {values: ["#ad", "#spam"]}
  - id: count
    type: counter
    parallelism: 16
    options:
      by: tag
      top: 1000
      window: {length: 5m, slide: 5s, time: ts, lag: 10s}
  # Ranking in two stages spares the last task from seeing what all the counters send.
  - {id: rank-part, type: ranker, parallelism: 16, options: {top: 100}}
  - {id: rank, type: ranker, options: {top: 10}}
  - {id: print, type: printer}

streams:
  - {from: read, to: parse, grouping: shuffle}
  - {from: parse, to: tags, grouping: shuffle}
  - {from: tags, to: block, grouping: shuffle}
  # One tag may be a quarter of all traffic. Combining keeps it from swamping its counter.
  - {from: block, to: count, grouping: {type: fields, args: [tag]}, combine: true}
  - {from: count, to: rank-part, grouping: {type: fields, args: [tag]}}
  - {from: rank-part, to: rank, grouping: global}
  - {from: rank, to: print, grouping: global}
