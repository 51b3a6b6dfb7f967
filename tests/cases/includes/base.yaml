config: {topology.workers: 2}
spouts: [{id: rows, type: values, options: {fields: [from], rows: [included]}}]
bolts: [{id: print, type: printer}]
streams: [{from: rows, to: print}]
