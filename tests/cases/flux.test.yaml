# Flux's own keys, and the Java classes that stand for operators.
cases:
  - name: the word spout, a counter and the log bolt
    topology: |
      spouts:
        - id: words
          className: org.apache.storm.testing.TestWordSpout
          options: {every: 0s, count: 3, words: [golda]}
      bolts:
        - {id: count, className: org.apache.storm.testing.TestWordCounter, parallelism: 2}
        - {id: log, className: org.apache.storm.flux.wrappers.bolts.LogInfoBolt}
      streams:
        - {from: words, to: count, grouping: {type: FIELDS, args: [word]}}
        - {from: count, to: log, grouping: {type: SHUFFLE}}
    expect: "golda\t1\ngolda\t2\ngolda\t3\n"
  - name: each task of the word spout picks from five names
    topology: |
      spouts:
        - {id: words, className: org.apache.storm.testing.TestWordSpout, constructorArgs: [true], parallelism: 2}
      bolts:
        - {id: count, type: counter}
        - {id: names, type: aggregate, options: {compute: {n: distinct(word), first: min(word), last: max(word), all: sum(count)}}}
      streams: [{from: words, to: count}, {from: count, to: names}]
    args: [--set, words.options.every=0s, --set, words.options.count=100]
    expect: "5\tbertels\tnathan\t200\n"
  - name: the word spout emits ten words a second
    topology: |
      spouts: [{id: words, className: org.apache.storm.testing.TestWordSpout}]
      bolts: [{id: all, type: aggregate, options: {compute: {n: count()}}}]
      streams: [{from: words, to: all}]
    args: [--duration, 2050ms]
    simulate: true
    expect: "20\n"
  - name: the counters call their fields word and count
    topology: |
      spouts: [{id: rows, type: values, options: {fields: [name, age], rows: [[ann, 1], [ann, 2]]}}]
      bolts:
        - {id: running, className: org.apache.storm.flux.examples.StatefulWordCounter}
        - {id: ones, className: org.apache.storm.flux.examples.WordCounter}
        - {id: print, className: org.apache.storm.flux.examples.TestPrintBolt}
      streams:
        - {from: rows, to: running}
        - {from: rows, to: ones}
        - {from: running, to: print, grouping: {type: FIELDS, args: [word]}}
        - {from: ones, to: print}
    args: [--format, json]
    ordered: false
    expect: |
      {"word":"ann","count":1}
      {"word":"ann","count":2}
      {"word":"ann","count":1}
      {"word":"ann","count":1}

  - name: a sliding count window fires before it is full, and not at the end
    topology: &window |
      components:
        - {id: five, className: org.apache.storm.topology.base.BaseWindowedBolt$Count, constructorArgs: [5]}
        - {id: three, className: org.apache.storm.topology.base.BaseWindowedBolt$Count, factory: of, factoryArgs: [3]}
        - {id: day, className: org.apache.storm.topology.base.BaseWindowedBolt$Duration, constructorArgs: [1, DAYS]}
        - {id: hour, className: org.apache.storm.topology.base.BaseWindowedBolt$Duration, factory: hours, factoryArgs: [1]}
      spouts: [{id: load, type: generator, options: {count: 11}}]
      bolts:
        - id: size
          className: org.apache.storm.flux.examples.TestWindowBolt
          configMethods: [{name: withWindow, args: [ref: five, ref: three]}]
      streams: [{from: load, to: size}]
    expect: "3\n5\n5\n"
  - name: a window slides by one tuple unless told
    topology: *window
    args: [--set, "size.configMethods=[{name: withWindow, args: [ref: three]}]", --set, load.options.count=5]
    expect: "1\n2\n3\n3\n3\n"
  - name: a tumbling window
    topology: *window
    args: [--set, "size.configMethods=[{name: withTumblingWindow, args: [ref: five]}]"]
    expect: "5\n5\n"
  - name: a window of a time that slides by tuples
    topology: *window
    args: [--set, "size.configMethods=[{name: withWindow, args: [ref: day, ref: three]}]"]
    expect: "3\n6\n9\n"
  - name: a window of a time that has not passed
    topology: *window
    args: [--set, "size.configMethods=[{name: withTumblingWindow, args: [ref: hour]}]"]
    expect: ""
  - name: windows of time slide on until they are empty
    topology: &timed |
      components:
        - {id: half, className: org.apache.storm.topology.base.BaseWindowedBolt$Duration, factory: of, factoryArgs: [500]}
        - {id: quarter, className: org.apache.storm.topology.base.BaseWindowedBolt$Duration, constructorArgs: [250, MILLISECONDS]}
      spouts: [{id: load, type: generator, options: {phases: [{rate: 10, for: 1s}, {rate: 0, for: 2s}]}}]
      bolts:
        - id: size
          className: org.apache.storm.flux.examples.TestWindowBolt
          configMethods: [{name: withWindow, args: [ref: half, ref: quarter]}]
      streams: [{from: load, to: size}]
    simulate: true
    expect: "3\n5\n5\n5\n2\n"
  - name: tumbling windows of time hold each tuple once
    topology: *timed
    args: [--set, "size.configMethods=[{name: withTumblingWindow, args: [ref: quarter]}]"]
    simulate: true
    expect: "3\n2\n3\n2\n"
  - name: a window bolt needs a window
    topology: *window
    args: [--set, "size.configMethods=[]"]
    status: 2
    stderr: TestWindowBolt needs a window
  - name: a number is no Count
    topology: *window
    args: [--set, "size.configMethods=[{name: withWindow, args: [5]}]"]
    status: 2
    stderr: must be a ref to a org.apache.storm.topology.base.BaseWindowedBolt$Count
  - name: unknown refs and methods, and a wrong number of arguments
    topology: *window
    args:
      - --set
      - "size.configMethods=[{name: withWindow, args: [ref: fife]}, {name: withWindw}, {name: withTumblingWindow}]"
      - --set
      - "size.properties=[{name: lag, ref: hour}]"
    status: 2
    stderr:
      - there is no "fife" in "components"
      - did you mean "five"?
      - did you mean "withWindow"?
      - withTumblingWindow takes 1 argument, not 0
      - TestWindowBolt has no method "setLag" here

  - name: NGrouping sends to the lowest tasks
    topology: &grouping |
      spouts: [{id: rows, type: values, options: {fields: [word], rows: [a, b]}}]
      bolts: [{id: print, type: printer, parallelism: 3, options: {with-task: true}}]
      streams:
        - from: rows
          to: print
          grouping:
            type: CUSTOM
            customClass: {className: org.apache.storm.testing.NGrouping, constructorArgs: [2]}
    ordered: false
    expect: "0\ta\n0\tb\n1\ta\n1\tb\n"
  - name: NGrouping needs that many tasks
    topology: *grouping
    args: [--set, print.parallelism=1]
    status: 2
    stderr: NGrouping sends to 2 tasks, but the receiver has only 1 task
  - name: PartialKeyGrouping shares a key of its Fields between two tasks
    topology: |
      components: [{id: key, className: org.apache.storm.tuple.Fields, constructorArgs: [[word]]}]
      spouts: [{id: rows, type: values, options: {fields: [n, word], rows: [[1, a], [2, a], [3, a], [4, a]]}}]
      bolts: [{id: count, type: counter, parallelism: 8, options: {by: word}}]
      streams:
        - from: rows
          to: count
          grouping:
            type: CUSTOM
            customClass: {className: org.apache.storm.grouping.PartialKeyGrouping, constructorArgs: [ref: key]}
    expect: "a\t2\na\t2\n"
    stderr: splits a key
  - name: without Fields it takes the first
    topology: |
      spouts: [{id: rows, type: values, options: {fields: [word, n], rows: [[a, 1], [a, 2], [a, 3], [a, 4]]}}]
      bolts: [{id: count, type: counter, parallelism: 8}]
      streams:
        - from: rows
          to: count
          grouping: {type: CUSTOM, customClass: {className: org.apache.storm.grouping.PartialKeyGrouping}}
    expect: "a\t2\na\t2\n"

  - name: the empty hook and resource hints change nothing
    topology: |
      workerHooks: [{id: hook, className: org.apache.storm.hooks.BaseWorkerHook}]
      spouts: [{id: rows, type: values, cpuLoad: 50, onHeapMemoryLoad: 100, options: {fields: [a], rows: [x]}}]
      bolts: [{id: print, type: printer, offHeapMemoryLoad: 100}]
      streams: [{from: rows, to: print}]
    expect: "x\n"
    stderr: have no effect here
  - name: every other class is refused by name, beside the other mistakes
    topology: |
      components: [{id: codec, className: com.example.Codec}]
      workerHooks: [{id: hook, className: com.example.Warmup}]
      spouts: [{id: in, className: com.example.Feed, paralelism: 2}]
      bolts:
        - {id: join, className: org.apache.storm.bolt.JoinBolt}
        - {id: count, className: org.apache.storm.testing.TestWordCountr}
        - {id: print, type: printer, options: {sorted: a}}
      streams:
        - {from: in, to: join, grouping: {type: CUSTOM, customClass: {className: com.example.ByRegion}}}
        - {from: join, to: count}
        - {from: cont, to: print}
    status: 2
    expect: ""
    stderr:
      - "topology.yaml:1:37: the Java class com.example.Codec cannot run here"
      - com.example.Warmup cannot run here; remove the hook
      - com.example.Feed cannot run here; use a type that storm-run operators lists, or type
      - "JoinBolt cannot run here; use type: co-group"
      - did you mean org.apache.storm.testing.TestWordCounter?
      - com.example.ByRegion cannot run here; write the grouping in "lua"
      - did you mean "parallelism"?
      - unknown key "sorted"
      - there is no component "cont"
  - name: a topology source
    topology: |
      topologySource: {className: com.example.Builder, methodName: build}
    status: 2
    stderr: ["the Java class com.example.Builder cannot run here", --classpath, list its parts under "spouts"]
  - name: Flux's keys in the wrong places
    topology: |
      spouts:
        - {id: a, className: org.apache.storm.testing.TestWordCounter}
        - {id: b, type: org.apache.storm.testing.TestWordSpout}
        - {id: c, type: line-reader, className: org.apache.storm.testing.TestWordSpout}
        - {id: d, type: line-reader, constructorArgs: [x]}
        - {id: e, className: org.apache.storm.testing.TestWordSpout, factoryArgs: [1], cpuLoad: high}
      bolts: [{id: print, type: printer}]
      streams:
        - {from: a, to: print, grouping: {type: SHUFFLE, customClass: {className: com.example.G}}}
    status: 2
    stderr:
      - TestWordCounter belongs under "bolts", not "spouts"
      - its key is "className", not "type"
      - takes "type" or "className", not both
      - '"constructorArgs" needs a "className"'
      - '"factoryArgs" needs a "factory"'
      - '"cpuLoad" must be a number'
      - only a grouping of type custom takes "customClass"
