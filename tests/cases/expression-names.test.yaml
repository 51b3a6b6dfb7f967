topology: |
  spouts: [{type: values, options: {fields: [line, n], rows: [["ab(7)", 5]]}}]
  bolts:
    - {type: normalizer, options: {mode: whitespace, keep: [n]}}
    - {type: map, options: {keep: [], set: {x: n}}}
    - {type: blocklist, options: {values: [2, 7]}}
    - {type: printer, options: {format: json}}
cases:
  - name: a table's key is no variable
    args:
      - |
        --set=map.options.set.x="{t = t.n}"
    expect: |
      {"x":{"t":5}}
  - name: a function inside a table has variables again
    args:
      - |
        --set=map.options.set.x="{t = (function() local m; if n then m = t.n end return m end)()}"
    expect: |
      {"x":{"t":5}}
  - name: a position that match gives is a number
    args:
      - |
        --set=map.options.set.x="word:match('()b')"
    expect: ""
  - name: other brackets in a pattern capture text
    args:
      - |
        --set=map.options.set.x="word:match('[^()]%b()'):match('%((%d)')"
    expect: ""
