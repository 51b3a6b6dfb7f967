name: handshake
config: {shared: 1, mine: old}
spouts:
  - {id: read, type: line-reader}
bolts:
  - id: Child
    type: shell
    tick: 1h
    options:
      command: [python3, child.py, describe]
      fields: [out]
      env: {GREETING: hello}
      config: {mine: [new]}
  - {id: print, type: printer, options: {with-task: true}}
streams:
  - {from: read, to: Child, grouping: {type: fields, args: [line]}}
  - {from: Child, to: print}
