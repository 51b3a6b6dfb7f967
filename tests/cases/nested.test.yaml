topology: |
  spouts: [{type: line-reader}]
  bolts:
    - {type: json-parser, options: {fields: [a]}}
    - {type: map, options: {set: {a: a}}}
    - {type: printer}
cases:
  - name: a value comes back from Lua as it was
    args: [--set, 'map.options.set.a=select(1, a)', --format, json]
    stdin: &shapes |
      {"a":{"z":1,"b":null,"e":{},"l":[]}}
      {"a":[null,1.0,null,[null],null]}
      {"a":[null,null,null,null,null,null,null,null,null,null,null,null,1]}
    expect: *shapes
  - {name: and from a kernel, args: [--format, json], stdin: *shapes, expect: *shapes}
  - name: new keys follow the old ones in order, and one that is set to nil goes
    args: [--set, 'map.options.set.a="(function() a.y, a.c, a.z = 1, {}, nil return a end)()"']
    stdin: '{"a":{"z":1,"x":null,"b":2}}'
    expect: |
      {"x":null,"b":2,"c":[],"y":1}
  - name: other formats have compact JSON
    args: [--format, csv]
    stdin: '{"a": [1, {"b": "x,\ty"}]}'
    expect: |
      a
      "[1,{""b"":""x,\ty""}]"
  - {name: of two equal keys the last counts, stdin: '{"a":{"k":1,"j":2,"k":3}}', expect: "{\"k\":3,\"j\":2}\n"}
  - {name: the type text gives JSON, args: [--set, "json-parser.options.types={a: text}", --format, json], stdin: '{"a":[1]}', expect: "{\"a\":\"[1]\"}\n"}
  - {name: a list is no bool, args: [--set, "json-parser.options.types={a: bool}"], stdin: '{"a":[1]}', status: 1, stderr: is no bool}
  - {name: a table with mixed keys, args: [--set, 'map.options.set.a="{1, x = 2}"'], stdin: "{}", status: 1, stderr: neither a list nor a map}
  - {name: a table by numbers far apart, args: [--set, 'map.options.set.a="{[404] = 2}"'], stdin: "{}", status: 1, stderr: tostring}
  - name: maps in any order are one key, and so are 1 and 1.0
    topology: |
      spouts: [{type: line-reader}]
      bolts:
        - {type: json-parser, options: {fields: [a, b]}}
        - {type: aggregate, parallelism: 3, options: {by: a, compute: {n: count(), kinds: distinct(b)}}}
        - {type: printer, options: {sort: a}}
    stdin: |
      {"a":{"y":[1.0],"x":"a text of more than 15 bytes"},"b":{"p":1,"q":2}}
      {"a":{"x":"a text of more than 15 bytes","y":[1]},"b":{"q":2,"p":1}}
      {"a":[10]}
      {"a":[9,1]}
      {"a":[9]}
      {"a":"[9]"}
    expect: |
      [9]	1	0
      [9]	1	0
      [9,1]	1	0
      [10]	1	0
      {"x":"a text of more than 15 bytes","y":[1]}	2	1
  - name: a list is no number
    topology: |
      spouts: [{type: values, options: {fields: [a], rows: [[[1]]]}}]
      bolts: [{type: aggregate, options: {compute: {n: sum(a)}}}]
    status: 1
    stderr: '"a" is [1], not a number'
  - name: lists join, and pass through a join
    topology: |
      spouts:
        - {id: left, type: values, options: {fields: [k, x], rows: [[[1, a], {m: [a text of more than 15 bytes]}], [[2], []]]}}
        - {id: right, type: values, options: {fields: [j, y], rows: [[[1.0, a], [1]], [[3], []]]}}
      bolts: [{id: join, type: co-group, parallelism: 3, options: {inputs: [{from: left}, {from: right}]}}]
      streams: [{from: left, to: join}, {from: right, to: join}]
    expect: |
      [1,"a"]	{"m":["a text of more than 15 bytes"]}	[1.0,"a"]	[1]
  - name: a parser reads a map
    args: [--set, map.type=json-parser, --set, "map.options={fields: [b.c]}"]
    stdin: '{"a":{"b":{"c":[5]}}}'
    expect: "[5]\n"
  - name: a script keeps maps in the state of a key, which spills
    topology: |
      spouts: [{type: generator, options: {count: 6000}}]
      bolts:
        - {type: map, options: {set: {key: seq % 3000, m: "from_json('{\"z\":null,\"e\":{}}')"}}}
        - type: script
          options:
            by: key
            memory: 64KiB
            fields: [m]
            lua: function process(t) if state.m then emit(state.m) end state.m = t.m end
        - {type: map, options: {set: {m: to_json(m)}}}
        - {type: counter}
    expect: "{\"z\":null,\"e\":{}}\t3000\n"

  - name: unnest emits the other fields and then each item
    topology: &unnest |
      spouts: [{type: line-reader}]
      bolts:
        - {type: json-parser, options: {fields: [items, id]}}
        - {type: unnest, options: {field: items}}
    args: [--format, json]
    stdin: |
      {"id":1,"items":["a",null,[2]]}
      {"id":2,"items":[]}
      {"id":3}
    expect: |
      {"id":1,"items":"a"}
      {"id":1,"items":null}
      {"id":1,"items":[2]}
  - name: or its fields, with their types
    topology: *unnest
    args: [--set, "unnest.options={field: items, fields: {n: qty, tag: tags.0}, types: {n: int}}"]
    stdin: '{"id":1,"items":[{"qty":"2","tags":["x"]},{},null]}'
    expect: "1\t2\tx\n1\t\t\n1\t\t\n"
  - {name: text is no list, topology: *unnest, stdin: '{"items":"a,b"}', status: 1, stderr: ['stdin:1: "items" is "a,b", not a list', split()]}
  - name: a number has no fields
    topology: *unnest
    args: [--set, "unnest.options.fields=[qty]"]
    stdin: '{"items":[5]}'
    status: 1
    stderr: which has no fields
  - name: a list longer than a batch
    topology: |
      spouts: [{type: values, options: {fields: [n], rows: [3000, 2]}}]
      bolts:
        - {type: map, options: {set: {all: "split(('a text of more than 15 bytes,'):rep(n - 1), ',')"}}}
        - {type: unnest, options: {field: all, as: one}}
        - {type: aggregate, options: {compute: {items: count(), bytes: "sum(#one)"}}}
    expect: "3002\t84000\n"
