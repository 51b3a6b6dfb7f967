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
          state.sales = state.sales or {}
          table.insert(state.sales, {id = t.id, price = t.bid_price})
          set_timer(t.expires)
        end
        -- Auctions that expire together count in order of id.
        function timer(key)
          table.sort(state.sales, function(a, b) return a.id < b.id end)
          local last = state.last or {}
          for _, sale in ipairs(state.sales) do
            table.insert(last, sale.price)
            if #last > 10 then table.remove(last, 1) end
            local sum = 0
            for _, price in ipairs(last) do sum = sum + price end
            emit(key[1], sale.id, sum / #last)
          end
          state = {last = last}
        end
streams:
  - {from: winners, to: average}
