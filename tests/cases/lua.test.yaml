topology: |
  spouts:
    - id: rows
      type: values
      options:
        fields: [n, type, user id]
        rows: [[1, click, a], [2, view, b], [3, click, null]]
  bolts:
    - {id: pick, type: filter, options: {where: "true"}}
    - {id: step, type: map, options: {set: {}}}
  streams:
    - {from: rows, to: pick}
    - {from: pick, to: step}
cases:
  - name: filter keeps the tuples for which it holds
    args: [--set, pick.options.where=n ~= 2]
    ordered: false
    expect: "1\tclick\ta\n3\tclick\t\n"
  - name: a field may have a library's name or one that is no identifier
    args: [--set, 'pick.options.where=type == "click" and type(n) == "number" and t["user id"]']
    expect: "1\tclick\ta\n"
  - name: map replaces in place, and an expression sees those before it
    args: [--set, 'step.options.set={n: n * 10, half: n / 4, big: n > 10}', --set, 'step.options.keep=[n, type]']
    ordered: false
    expect: "10\tclick\t2.5\tfalse\n20\tview\t5.0\ttrue\n30\tclick\t7.5\ttrue\n"
  - name: map keeps long text that it made
    args: [--set, 'step.options.set={long: "type:rep(4)", size: "#long"}', --set, 'step.options.keep=[]']
    ordered: false
    expect: "clickclickclickclick\t20\nviewviewviewview\t16\nclickclickclickclick\t20\n"
  - name: an expression's own locals and table keys are not unknown names
    args: [--set, 'pick.options.where=(function(x) return x.k end)({k = n}) == 2']
    expect: "2\tview\tb\n"
  - name: nothing reaches outside the sandbox
    args:
      - --set
      - pick.options.where=n == 1 and not (_G.io or _G.os or _G.debug or _G.require or _G.dofile or _G.loadfile)
        and select(2, load("\27Lua", "x", "b")):find("attempt to load a binary")
    expect: "1\tclick\ta\n"
  - name: print goes to stderr
    args: [--set, 'pick.options.where=print("saw", n)']
    expect: ""
    stderr: "saw\t2"

  - {name: "!= is answered", args: [--set, pick.options.where=n != 1], status: 2, stderr: "Lua writes != as ~="}
  - {name: "= is answered", args: [--set, pick.options.where=n = 1], status: 2, stderr: "compare with =="}
  - {name: two expressions, args: [--set, "pick.options.where=n, n"], status: 2, stderr: one Lua expression}
  - {name: os is answered, args: [--set, pick.options.where=os.time()], status: 2, stderr: "no io, os"}
  - name: an unknown name gets the nearest field
    args: [--set, pick.options.where=tpye == 1]
    status: 2
    stderr: [unknown name "tpye", 'did you mean "type"?']
  - name: a field that is no identifier is answered
    args: [--set, pick.options.where=user id == 1]
    status: 2
    stderr: 'write this field as t["user id"]'

  - name: an error names the component, the line and the tuple
    args: [--set, 'step.options.set={size: "#t[''user id'']"}']
    status: 1
    stderr: ['line 1 of the expression for "size"', '{n: 3, type: "click", user id: null}', in "step"]
  - name: a tuple with an error can be skipped
    args: [--set, 'pick.options.where=6 // (n - 2) > 0', --on-error, skip]
    expect: "3\tclick\t\n"
    stats: {pick.skipped: 1}
  - {name: a function is no value, args: [--set, 'step.options.set={x: "{print}"}'], status: 1, stderr: gave a function}
  - name: half a character is no value
    args: [--set, 'step.options.set={x: "(''é''):sub(1, 1)"}']
    status: 1
    stderr: not valid UTF-8

  - name: typed text that is compared with a number is warned of
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: pick, type: filter, options: {where: "#word == 1 or word == 200"}}, {id: split, type: normalizer}]
      streams: [{from: read, to: split}, {from: split, to: pick}]
    stdin: "200\nx\n"
    expect: "x\n"
    stderr: ':2:66: warning: "word" is text'
  - name: a syntax error is shown at its place in a block
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts:
        - id: own
          type: script
          options:
            lua: |
              function process(t)
                if t.line != "" then print(t.line) end
              end
      streams: [{from: read, to: own}]
    status: 2
    stderr: "topology.yaml:8:21: Lua writes != as ~="

  - name: a script has state, its input's names and a finish
    topology: &script |
      spouts: [{id: read, type: line-reader}]
      bolts:
        - id: own
          type: script
          options:
            fields: [a, b]
            streams: {side: [c]}
            lua: |
              local seen = 0
              function process(t, stream, from)
                seen = seen + 1
                if t.line == "bad" then error("no good") end
                emit(t.line, from .. "/" .. stream)
              end
              function finish() emit(seen, task_index .. " of " .. task_count("own")) end
      streams: [{from: read, to: own}]
    stdin: "x\ny\n"
    expect: "x\tread/default\ny\tread/default\n2\t0 of 1\n"
  - name: a script's error has the record's line and the chunk's
    topology: *script
    stdin: "x\nbad\n"
    status: 1
    stderr: [':2: line 4 of "lua": no good, on the tuple {line: "bad"} (in "own")']
  - name: a script goes on after a skipped tuple
    topology: *script
    args: [--on-error, skip]
    stdin: "bad\ny\n"
    expect: "y\tread/default\n2\t0 of 1\n"
  - name: a script needs process
    topology: *script
    args: [--set, own.options.lua=local function process() end]
    status: 2
    stderr: [defines no function "process", must not be local]
  - name: too few values
    topology: *script
    args: [--set, own.options.lua=function process() emit(1) end]
    stdin: "x\n"
    status: 1
    stderr: 'emitted 1 value, but the stream "default" has 2 fields (a, b)'
  - name: an unknown stream
    topology: *script
    args: [--set, 'own.options.lua=function process() emit_to("sid", 1) end']
    stdin: "x\n"
    status: 1
    stderr: 'no stream "sid" (did you mean "side"?)'
  - name: a direct emit needs a direct stream
    topology: *script
    args: [--set, 'own.options.lua=function process() emit_direct(0, 1, 2) end']
    stdin: "x\n"
    status: 1
    stderr: to be read with the direct grouping
  - name: emit works under pcall and in callbacks and coroutines
    topology: *script
    args:
      - --set
      - own.options.lua=function process(t) pcall(emit, 1, 1); t.line:gsub("(.)(.)", emit);
        coroutine.wrap(emit)(2, 2) end
    stdin: "abcd\n"
    expect: "1\t1\na\tb\nc\td\n2\t2\n"

  - name: a script names its receivers
    topology: &direct |
      spouts: [{id: read, type: line-reader}]
      bolts:
        - id: own
          type: script
          options:
            fields: [a]
            streams: {side: [a]}
            lua: function process(t) emit_direct(tonumber(t.line), t.line); emit_to("side", "side") end
        - {id: print, type: printer, parallelism: 2, options: {with-task: true}}
        - {id: side, type: printer}
      streams:
        - {from: read, to: own}
        - {from: own, to: print, grouping: direct}
        - {from: own, to: side, grouping: {type: shuffle, streamId: side}}
    stdin: "1\n0\n"
    ordered: false
    expect: "1\t1\n0\t0\nside\nside\n"
  - {name: a receiver out of range, topology: *direct, stdin: "2\n", status: 1, stderr: "from 0 to 1, not 2"}

  - name: a grouping gives an index or a list
    topology: &grouping |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: print, type: printer, parallelism: 3, options: {with-task: true}}]
      streams:
        - from: read
          to: print
          grouping:
            type: custom
            lua: |
              local lists = {ends = {0, tasks - 1}, none = {}, far = {0, tasks}}
              return lists[line] or #line % tasks
    args: [--on-error, skip]
    stdin: "a\nends\nnone\nfar\nbb\n"
    ordered: false
    expect: "1\ta\n0\tends\n2\tends\n2\tbb\n"
    stats: {read.skipped: 1}
  - name: a grouping's wrong index is a bad record of the sender
    topology: *grouping
    stdin: "far\n"
    status: 1
    stderr: ["from 0 to 2, not 3", in "read"]
  - name: in a simulation, pairs has one order, and passes over keys that are cleared on the way
    topology: |
      spouts: [{id: rows, type: values, options: {fields: [n], rows: [[1]]}}]
      bolts:
        - id: walk
          type: script
          options:
            fields: [keys]
            lua: |
              function process()
                local map, seen = {e = 1, d = false, c = 1, b = 1, a = 1, [true] = 1, [10] = 1, [9.5] = 1}, ""
                for key in pairs(map) do seen, map.c = seen .. tostring(key) .. " ", nil end
                for _, value in pairs(setmetatable({}, {__pairs = function() return ipairs({"own"}) end})) do
                  emit(seen .. value)
                end
              end
      streams: [{from: rows, to: walk}]
    simulate: true
    expect: "9.5 10 a b d e true own\n"
  - name: a filter decides by all fields, and emits those in keep
    topology: |
      spouts: [{type: values, options: {fields: [a, b, c], rows: [[1, x, 5], [2, y, 6]]}}]
      bolts: [{type: filter, options: {where: a > 1, keep: [c, b]}}]
    expect: "6\ty\n"
  - name: keep closes an open stream, and leaves the bounds of windows
    topology: |
      spouts: [{type: line-reader}]
      bolts:
        - {type: json-parser}
        - {type: filter, options: {where: paid, keep: [shop, ts]}}
        - {type: counter, options: {by: shop, window: {length: 1s, time: ts}}}
        - {type: filter, options: {where: count > 0, keep: [shop, window_end]}}
    stdin: |
      {"shop": "a", "ts": 5, "paid": true, "more": 1}
      {"shop": "b", "ts": 6, "paid": false}
    expect: "0\t1000\ta\n"
  - name: a table of literals is looked up, and what is behind a decided or is not called
    topology: |
      spouts: [{type: values, options: {fields: [k], rows: [[get], [x-put], ["7"], [null]]}}]
      bolts:
        - type: map
          options:
            set:
              n: '({get = 1, ["x-put"] = false,})[k] or k ~= "x-put" and round(k) or "none"'
              all: '{b = 1, a = "x"}'
    expect: |
      get	1	{"a":"x","b":1}
      x-put	none	{"a":"x","b":1}
      7	7	{"a":"x","b":1}
      	none	{"a":"x","b":1}
  - name: format_time tells the times of one second apart by their milliseconds, format and zone
    topology: |
      spouts:
        - type: values
          options:
            fields: [ts, form, zone]
            rows: [[1772492340001, "%S.%f", null], [1772492340002, "%S.%f", null], [1772492340002, "%H:%S", null],
                   [1772492340003, "%H:%S", "+01:00"], [1772492348003, "%H:%S", "+01:00"], [1772492340999, "%H:%S", "+01:00"]]
      bolts: [{type: map, options: {set: {text: "format_time(ts, form, zone)"}, keep: []}}]
    expect: "00.001\n00.002\n22:00\n23:00\n23:08\n23:00\n"
