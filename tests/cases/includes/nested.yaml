includes: [{file: parts/reader.yaml}]
streams: [{from: read, to: print}]
