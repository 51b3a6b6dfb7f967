# For each auction as it expires, the average winning price of its seller's last ten.
includes:
  - {file: winners.yaml}
bolts:
  - id: average
    type: script
    parallelism: auto
    options:
      by: seller
      time: expires
      lag: 1s
      fields: [seller, id, price]
      lua: |
        function process(t)
          if #state == 10 then table.remove(state, 1) end
          table.insert(state, t.bid_price)
          local sum = 0
          for i = 1, #state do sum = sum + state[i] end
          emit(t.seller, t.id, sum / #state)
        end
streams:
  - {from: winners, to: average}
