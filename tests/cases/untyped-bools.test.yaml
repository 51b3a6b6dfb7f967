topology: |
  spouts:
    - {type: csv-reader, options: {fields: [flag, typed], types: {typed: text}}}
  bolts:
    - type: map
      options:
        set:
          "on": flag == true
          "off": false == flag
          other: flag ~= true
          in_lua: "flag:match('.*') == true"
          typed: typed == true
        keep: []
cases:
  - name: untyped text that is compared with a bool is the bool that it spells
    stdin: "flag,typed\ntrue,true\nFALSE,x\nY,x\n0,x\nmaybe,x\n,x\n"
    expect: |
      true	false	false	true	false
      false	true	true	false	false
      true	false	false	true	false
      false	true	true	false	false
      false	false	true	false	false
      false	false	true	false	false
