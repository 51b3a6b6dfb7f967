# Every 5 seconds, the ten hashtags of the last 5 minutes, from the topic "posts" to the topic "trending".
# After a stop or a crash, the same command goes on with exact counts:
#   kcat -b localhost:9092 -P -t posts < topologies/data/posts.jsonl
#   storm-run topologies/kafka-trending.yaml --state trending-state
#   kcat -b localhost:9092 -C -t trending
name: kafka-trending

spouts:
  - id: read
    type: kafka-reader
    parallelism: 2
    options: {brokers: &brokers "localhost:9092", topic: posts, group: trending}

bolts:
  - id: parse
    type: json-parser
    parallelism: 2
    options:
      field: value
      fields: [text, ts]
      types: {ts: time}  # ISO 8601, or milliseconds since 1970
  - id: tags
    type: normalizer
    parallelism: 2
    options: {mode: hashtags, keep: [ts]}
  - id: count
    type: counter
    parallelism: 2
    options:
      by: tag
      top: 10
      # Without idle, one partition that gets no posts would hold every window open.
      window: {length: 5m, slide: 5s, time: ts, lag: 10s, idle: 10s}
  - {id: rank, type: ranker, options: {top: 10, rank-field: rank}}
  - id: write
    type: kafka-writer
    # The rows of a window share a key, and so a partition, where they stay in order.
    options: {brokers: *brokers, topic: trending, key: window_end}
  # A message that is no post goes to stdout with its offset and the cause, and the run goes on.
  - {id: rejects, type: printer, options: {format: json}}

streams:
  - {from: read, to: parse, grouping: shuffle}
  - {from: parse, to: tags, grouping: shuffle}
  - {from: tags, to: count, grouping: {type: fields, args: [tag]}, combine: true}
  - {from: count, to: rank, grouping: global}
  - {from: rank, to: write, grouping: global}
  - {from: read, to: rejects, grouping: {streamId: errors}}
  - {from: parse, to: rejects, grouping: {streamId: errors}}
  - {from: count, to: rejects, grouping: {streamId: errors}}
