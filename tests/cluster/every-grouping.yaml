# Each branch prints its name and, unless chance picks it, the task that got each key.
spouts:
  - {id: load, type: generator, options: {phases: [{rate: 300, for: 1s}], keys: 40}}

bolts:
  - &by-task
    id: fields
    type: script
    parallelism: 3
    options:
      fields: [task, key]
      lua: function process(t) emit(task_index, t.key) end
  - {<<: *by-task, id: partial-key}
  - {<<: *by-task, id: all}
  - {<<: *by-task, id: global}
  - {<<: *by-task, id: first-letter}
  - {<<: *by-task, id: lua}
  - {<<: *by-task, id: direct}
  - id: director
    type: script
    options:
      fields: [key]
      lua: function process(t) emit_direct(t.seq % 3, t.key) end
  - &by-chance {id: shuffle, type: map, parallelism: 2, options: {set: {task: "-1"}, keep: [key]}}
  - {<<: *by-chance, id: none}
  - {<<: *by-chance, id: local-or-shuffle}
  - id: ticks
    type: script
    tick: 50ms
    options:
      fields: [task, key]
      lua: |
        local ticks = 0
        function process() end
        function tick() ticks = ticks + 1 end
        function finish() emit(task_index, ticks > 0 and "ticked" or "never ticked") end
  - {id: keys, type: map, options: {set: {key: key}, keep: []}}
  - id: child
    type: shell
    options: {command: [python3, ../cases/children/child.py, echo], fields: [key]}
  - id: name
    type: script
    options:
      fields: [branch, task, key]
      lua: function process(t, stream, from) emit(from, t.task, t.key) end
  - {id: print, type: printer, options: {sort: [branch]}}

streams:
  - {from: load, to: fields, grouping: {type: fields, args: [key]}}
  - {from: load, to: partial-key, grouping: {type: partial-key, args: [key]}}
  - {from: load, to: all, grouping: all}
  - {from: load, to: global, grouping: global}
  - {from: load, to: first-letter, grouping: {type: custom, name: first-letter}}
  - {from: load, to: lua, grouping: {type: custom, lua: "{seq % tasks, 0}"}}
  - {from: load, to: director}
  - {from: director, to: direct, grouping: direct}
  - {from: load, to: shuffle, grouping: shuffle}
  - {from: load, to: none, grouping: none}
  - {from: load, to: local-or-shuffle, grouping: local-or-shuffle}
  - {from: load, to: ticks}
  - {from: load, to: keys}
  - {from: keys, to: child}
  - {from: fields, to: name}
  - {from: partial-key, to: name}
  - {from: all, to: name}
  - {from: global, to: name}
  - {from: first-letter, to: name}
  - {from: lua, to: name}
  - {from: direct, to: name}
  - {from: shuffle, to: name}
  - {from: none, to: name}
  - {from: local-or-shuffle, to: name}
  - {from: ticks, to: name}
  - {from: child, to: name}
  - {from: name, to: print}
