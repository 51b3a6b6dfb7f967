# world-cup.yaml with combine: each parser adds up its tags for 100 ms, so the hot one reaches its counter
# 400 times a second, not 150,000 times.
#   storm-run simulate topologies/world-cup-combined.yaml
name: world-cup-combined

spouts:
  - id: posts
    type: generator
    parallelism: 16
    options:
      phases: [{rate: 600000, for: 10s}]
      keys: 2000
      hot: {"#worldcup": 0.25}

bolts:
  - {id: parse, type: work, cost: 50us, parallelism: 40}
  - {id: count, type: counter, cost: 10us, parallelism: 16}
  - {id: end, type: discard}

streams:
  - {from: posts, to: parse, grouping: shuffle}
  - {from: parse, to: count, grouping: {type: fields, args: [key]}, combine: true}
  - {from: count, to: end}
