includes: [{file: deeper/printer.yaml}]
spouts:
  - {id: read, type: line-reader, options: {paths: words.txt}}
