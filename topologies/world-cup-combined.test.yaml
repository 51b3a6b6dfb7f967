topology: world-cup-combined.yaml
cases:
  - name: no counter is saturated, and the parsers keep their load
    simulate: true
    # A fiftieth of the rate at fifty times the costs.
    args:
      - "--set=posts.options.phases=[{rate: 12000, for: 2s}]"
      - --set=posts.options.keys=200
      - --set=parse.cost=2500us
      - --set=count.cost=500us
    stats:
      parse.executed: 24000
      parse.capacity: {min: 0.65, max: 0.8}
      count.peak_capacity: {max: 0.85}
      count.saturated_s: 0
