topology: |
  spouts: [{id: read, type: line-reader}]
  bolts: [{id: parse, type: json-parser, options: {fields: [a]}}]
  streams: [{from: read, to: parse}]
cases:
  - name: JSON keeps its own types
    args: [--format, json]
    stdin: |
      {"a": 1}
      {"a": 1.5}
      {"a": "007"}
      {"a": true}
      {"a": null}
      {"b": 1}
      {"a": {"b": [1, "x"]}}
      {"a": "caf\u00e9 \ud83c\udf29 and some more"}
      {"a": 18446744073709551615}
      {"a": 1, "a": 2}
    expect: |
      {"a":1}
      {"a":1.5}
      {"a":"007"}
      {"a":true}
      {"a":null}
      {"a":null}
      {"a":{"b":[1,"x"]}}
      {"a":"café 🌩 and some more"}
      {"a":"18446744073709551615"}
      {"a":2}
  - {name: blank lines and marks between lines, stdin: "\n {\"a\":1} \r\n \t\n\uFEFF{\"a\":2}", expect: "1\n2\n"}
  - name: paths lead through objects, arrays and keys with dots
    args: [--set, "parse.options.fields={x: u.name, y: tags.1, z: log.level, w: u.name.first}"]
    stdin: '{"u": {"name": "n"}, "tags": [5, 6], "log": {}, "log.level": "info"}'
    expect: "n\t6\tinfo\t\n"
  - name: types convert text and numbers, and keep copies input fields
    args: [--set, "parse.options={fields: [a, b, c, d], types: {a: int, b: text, c: float, d: bool}, keep: line}"]
    stdin: '{"a":"7","b":8,"c":9,"d":"no"}'
    expect: "7\t8\t9.0\tfalse\t{\"a\":\"7\",\"b\":8,\"c\":9,\"d\":\"no\"}\n"
  - name: a fault is found also where no field is taken from
    stdin: "{\"a\":1}\n\n{\"a\":1,\"b\":tru}\n"
    status: 1
    stderr: ["stdin:3: not valid JSON", --on-error skip]
  - {name: two objects on a line, stdin: "{\"a\":1} {\"a\":2}\n", status: 1, stderr: "stdin:1: not valid JSON"}
  - {name: an object on several lines, stdin: "{\n\"a\":1\n}\n", status: 1, stderr: ["stdin:1: ", jq -c]}
  - {name: lines that end with CR alone, stdin: "{\"a\":1}\r{\"a\":2}\r", expect: "1\n2\n"}
  - {name: a CR alone in a file that has an LF, stdin: "{}\r{}\n", status: 1, stderr: CR alone}
  - {name: an array of objects, stdin: '[{"a":1}]', status: 1, stderr: [not a JSON object, "jq -c '.[]'"]}
  - {name: an array read by position, args: [--set, "parse.options.fields={a: 1}"], stdin: "[4,5]", expect: "5\n"}
  - name: digits whose number tells no unit
    args: &time [--set, "parse.options.types={a: time}"]
    stdin: '{"a": "46083"}'
    status: 1
    stderr: 'time-format: "%s"'
  - name: a date that may be day-first
    args: *time
    stdin: '{"a": "01/02/2026"}'
    status: 1
    stderr: [day-first or month-first, time-format]
  - name: a time-format reads numbers too
    args: [--set, "parse.options.types={a: time}", --set, "parse.options.time-format='%s'"]
    stdin: '{"a": 1772442001}'
    expect: "1772442001000\n"
  - {name: a time-format of another kind, args: [--set, parse.options.time-format=dd/MM/yyyy], status: 2, stderr: strptime}
  - name: a time-format without separators
    args: [--set, "parse.options.types={a: time}", --set, "parse.options.time-format='%Y%m%d%H%M%S'"]
    stdin: '{"a": "20260302090001"}'
    expect: "1772442001000\n"
  - name: a second parser names the line of the file, and passes null on
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts:
        - {id: outer, type: json-parser, options: {fields: [body]}}
        - {id: inner, type: json-parser, options: {fields: [a]}}
      streams: [{from: read, to: outer}, {from: outer, to: inner}]
    args: [--on-error, skip]
    stdin: "{\"body\":{\"a\":1}}\n{}\n{\"body\":\"{\"}\n"
    expect: "1\n\n"
    stderr: "stdin:3: not valid JSON"

  - name: a pattern is searched for, and a group that takes no part is null
    topology: &regex |
      spouts: [{id: read, type: line-reader}]
      bolts:
        - id: parse
          type: regex-parser
          options: {pattern: '(?P<job>\pL+) (took) (?P<ms>\S+)(?P<late> late)?', types: {ms: int}}
      streams: [{from: read, to: parse}]
    args: [--format, json]
    stdin: "> Überprüfungsdurchlauf took 42 late\n\nb took 7\n"
    expect: |
      {"job":"Überprüfungsdurchlauf","ms":42,"late":" late"}
      {"job":"b","ms":7,"late":null}
  - {name: no match, topology: *regex, stdin: "a took 1\nb\n", status: 1, stderr: "stdin:2: the pattern does not match"}
  - {name: a CR alone within a line is warned of, topology: *regex, stdin: "a took 1\rb took 2\n", stderr: CR alone}
  - {name: a group of the wrong type, topology: *regex, stdin: a took long, status: 1, stderr: '"long" in field "ms"'}
  - {name: a broken pattern, topology: *regex, args: [--set, "parse.options={pattern: '(?P<a>'}"], status: 2, stderr: "missing )"}
  - {name: no named group, topology: *regex, args: [--set, "parse.options={pattern: (a)}"], status: 2, stderr: no named group}
  - {name: single bytes, topology: *regex, args: [--set, "parse.options={pattern: '(?P<a>\\C)'}"], status: 2, stderr: split a character}
  - {name: a name twice, topology: *regex, args: [--set, "parse.options={pattern: '(?P<a>.)(?P<a>.)'}"], status: 2}
  - {name: pattern and preset, topology: *regex, args: [--set, parse.options.preset=nginx], status: 2, stderr: takes one of}
  - name: the nginx preset reads the combined and common formats
    topology: *regex
    args: [--set, "parse.options={preset: nginx}"]
    stdin: |
      ::1 - a b [01/Jan/1970:01:00:01 +0100] "GET /?q=1 HTTP/1.1" 200 5 "-" "x \"y\"" "10.0.0.1" 0.003
      ::1 - - [01/Jan/1970:00:00:02 +0000] "\x16\x03" 400 -
    expect: |
      ::1	a b	1000	GET	/?q=1	200	5	-	x \\"y\\"
      ::1	-	2000			400			

  - name: hashtags
    topology: &tags |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: tags, type: normalizer, options: {mode: hashtags, stop-words: [AD, "#spam"]}}]
      streams: [{from: read, to: tags}]
    stdin: "#Café #cafe\u0301 a#no #2026 #_ (#go_1), #a#no ##b #ad #Spam #می\u200Cروم\n#GO_1 #ALongTagOfManyLetters"
    expect: "#café\n#go_1\n#a\n#b\n#می\u200Cروم\n#go_1\n#alongtagofmanyletters\n"
  - name: a URL holds no hashtags
    topology: *tags
    args: [--format, json]
    stdin: "https://x.example/#no WWW.x.example/?#no\t#a <http://x/>#b awww.#c http://x/\u3000#d"
    expect: |
      {"tag":"#a"}
      {"tag":"#b"}
      {"tag":"#c"}
      {"tag":"#d"}

  - name: blocklist compares as keys do
    topology: |
      spouts: [{id: rows, type: values, options: {fields: [n, v], rows: [[1, 2.0], [2, "2"], [3, null], [4, a value of many bytes]]}}]
      bolts: [{id: block, type: blocklist, options: {field: v, values: [2, a value of many bytes]}}]
      streams: [{from: rows, to: block}]
    expect: "2\t2\n3\t\n"
  - name: signals change the list of every task, and numbers match a field of text
    topology: &signals |
      spouts:
        - {id: read, type: line-reader, options: {after: rules}}
        - id: rules
          type: values
          options: {stream: signals, fields: [action, value], rows: [[add, 500], [remove, old]]}
      bolts: [{id: block, type: blocklist, parallelism: 3, options: {values: [old, 404]}}]
      streams: [{from: read, to: block}, {from: rules, to: block, grouping: {type: all, streamId: signals}}]
    stdin: "old\n404\n500\nok\n"
    expect: "ok\nold\n"
    ordered: false
  - {name: clear, topology: *signals, args: [--set, "rules.options.rows=[[clear, null]]"], stdin: "404", expect: "404\n"}
  - name: an unknown action
    topology: *signals
    args: [--set, "rules.options.rows=[[ban, x]]"]
    status: 1
    stderr: 'row 1 of "rules": the action "ban" is not add, remove or clear'
  - name: blocklist keeps its input's windows
    topology: |
      spouts: [{id: rows, type: values, options: {fields: [k, ts], rows: [[a, 1], [a, 2], [b, 3], [c, 1001]]}}]
      bolts:
        - {id: count, type: counter, options: {window: {length: 1s, time: ts}}}
        - {id: block, type: blocklist, options: {values: a}}
        - {id: rank, type: ranker, options: {top: 1}}
      streams: [{from: rows, to: count}, {from: count, to: block}, {from: block, to: rank}]
    expect: "0\t1000\tb\t1\n1000\t2000\tc\t1\n"
  - name: an access log with a host name before the address is not read with its fields shifted
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: parse, type: regex-parser, options: {preset: nginx}}]
      streams: [{from: read, to: parse}]
    stdin: 'shop:80 203.0.113.9 - - [02/Mar/2026:10:00:20 +0100] "GET / HTTP/1.1" 200 19 "-" "curl"'
    status: 1
    stderr: "stdin:1"
  - name: typographic quotes are warned of
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: block, type: blocklist, options: {values: [“ad”]}}]
      streams: [{from: read, to: block}]
    stderr: typographic quotes
  - name: JSON as programs really write it
    args: [--format, json]
    stdin: |
      {"a": "cut \ud83c"}
      {"a": "\udf29 \\ud83c"}
      {"a": NaN, "b": "NaN"}
      {"b": -Infinity, "a": 1}
      {"a": -123456789012345678901234567890}
    expect: |
      {"a":"cut �"}
      {"a":"� \\ud83c"}
      {"a":null}
      {"a":1}
      {"a":"-123456789012345678901234567890"}
  - name: a position in brackets
    args: [--set, "parse.options.fields={x: 'items[1].sku', y: 'grid[0][1]', z: 'odd[0]'}"]
    stdin: '{"items": [{"sku": "a"}, {"sku": "b"}], "grid": [[1, 2]], "odd[0]": 3}'
    expect: "b\t2\t3\n"
  - {name: a path to every item, args: [--set, "parse.options.fields={x: 'items[*].sku'}"], status: 2, stderr: cannot have *}
  - name: a path that no record has
    topology: |
      spouts: [{id: load, type: generator, options: {count: 100}}]
      bolts:
        - {id: write, type: map, options: {keep: [], set: {line: "'{\"user\": null}'"}}}
        - {id: parse, type: json-parser, options: {fields: [user, usr]}}
        - {id: drop, type: discard}
      streams: [{from: load, to: write}, {from: write, to: parse}, {from: parse, to: drop}]
    stderr: none of 100 records had "usr"
  - name: a count since 1970 is read by its size
    args: [--set, "parse.options.types={a: time}"]
    stdin: |
      {"a": 1772442301.25}
      {"a": "1772442301.25"}
      {"a": 1772442301250}
      {"a": "1772442301250999"}
      {"a": 1772442301250000000}
      {"a": 1500}
    expect: "1772442301250\n1772442301250\n1772442301250\n1772442301250\n1772442301250\n1500\n"
  - name: the year of times that have none
    args: [--set, "parse.options={fields: [a], types: {a: time}, time-format: '%b %d %T', year: 1972}"]
    stdin: '{"a": "Feb 29 00:00:01"}'
    expect: "68169601000\n"
  - name: a code that strptime lacks
    args: [--set, "parse.options={fields: [a], types: {a: time}, time-format: '%F %Q'}"]
    status: 2
    stderr: '"%Q" is no code of strptime'
  - name: twelve hours without AM or PM
    args: [--set, "parse.options={fields: [a], types: {a: time}, time-format: '%F %I:%M'}"]
    status: 2
    stderr: needs %p
  - name: hashtags as the world writes them
    args: [--set, parse.type=normalizer, --set, "parse.options={mode: hashtags}"]
    stdin: "❤️#love ＃Wide #col·legi #end· #https://a.example shop.example/#top and/#or"
    expect: "#love\n#wide\n#col·legi\n#end\n#or\n"
  - name: a blocklist behind a normalizer lists as that writes
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts:
        - {id: tags, type: normalizer, options: {mode: hashtags}}
        - {id: block, type: blocklist, options: {values: ["#SPAM", "Cafe\u0301"]}}
      streams: [{from: read, to: tags}, {from: tags, to: block}]
    stdin: "#Spam #café #storm"
    expect: "#storm\n"
