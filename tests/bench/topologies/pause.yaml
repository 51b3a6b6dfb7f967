# Ten million keys, of which 1% then change in each second. A checkpoint stops all spouts, so the probe sees it.
spouts:
  - {id: fill, type: csv-reader, options: {fields: [key], types: {key: int}}}
  - {id: load, type: generator, options: {phases: [{rate: 100000, for: 20s}], after: fill}}
  - {id: probe, type: generator, options: {phases: [{rate: 1000, for: 20s}], after: fill}}
bolts:
  - {id: scatter, type: map, options: {set: {key: seq * 6180341 % 10000000}, keep: [key]}}
  - {id: count, type: counter, parallelism: 2, options: {by: key}}
  - {id: drop, type: discard}
  - id: gaps
    type: script
    options:
      fields: [longest_gap]
      lua: |
        local last, longest = nil, 0
        function process(t)
          longest, last = math.max(longest, now() - (last or now())), now()
          if t.seq % 1000 == 999 then emit(longest); longest = 0 end
        end
  - {id: print, type: printer}
streams:
  - {from: fill, to: count}
  - {from: load, to: scatter}
  - {from: scatter, to: count}
  - {from: count, to: drop}
  - {from: probe, to: gaps}
  - {from: gaps, to: print}
