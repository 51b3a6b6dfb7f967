# 600,000 posts a second, a quarter of them with one tag. The 16 counters could take 1,600,000 between
# them, but the one that gets #worldcup takes only 100,000:
#   storm-run simulate topologies/world-cup.yaml
#   storm-run advise topologies/world-cup.yaml --simulate
name: world-cup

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
  - {from: parse, to: count, grouping: {type: fields, args: [key]}}
  - {from: count, to: end}
