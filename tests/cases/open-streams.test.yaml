topology: |
  spouts: [{type: line-reader}]
  bolts:
    - {type: json-parser}
    - {type: filter, options: {where: "true"}}
    - {type: printer}
cases:
  - name: a record passes exactly as it came
    args: [--set, filter.options.where=n > 1, --set, "json-parser.options.types={at: time}"]
    stdin: |
      {"n": 2.50, "at": "2026-03-02", "big": 123456789012345678901234567890, "s": "caf\u00e9"}
      {"n": 1}
    expect: |
      {"n": 2.50, "at": "2026-03-02", "big": 123456789012345678901234567890, "s": "caf\u00e9"}
  - name: what is set stays in its place, and new fields come last
    args: [--set, filter.type=map, --set, 'filter.options={set: {new: "n * 2", "a\"b": n, n: "-n"}}']
    stdin: |
      {"x": 1.10, "n": 2, "a\u0022b": {"}": ["\\"]}, "z": [1, 2]}
      {"n": 3}
    expect: |
      {"x":1.10,"n":-2,"a\"b":2,"z":[1, 2],"new":4}
      {"n":-3,"new":6,"a\"b":3}
  - name: a name of the library is a field too, and has members
    args: [--set, 'filter.options.where=type == "click" and error.code == 5 and type(error) == "table"']
    stdin: &click |
      {"type":"click","error":{"code":5}}
    expect: *click
  - name: columns are those of the first record
    args: [--format, csv]
    stdin: |
      {"a": "=1", "b": [1, "x y"], "c": 1.50}
      {"c": null, "a": "\u00e9"}
    expect: |
      a,b,c
      '=1,"[1,""x y""]",1.50
      é,,
  - name: and a later new one is refused
    args: [--format, csv]
    stdin: "{\"a\":1}\n{\"a\":2,\"b\":3}\n"
    status: 1
    stderr: 'stdin:2: a record with the new key "b"'
  - name: a field that no record had is reported with the nearest key
    args: [--set, filter.options.where=amont]
    stdin: '{"id":1,"amount":5}'
    expect: ""
    stderr: 'had "amont", so it was always null; did you mean "amount"?'
  - {name: also if the run fails on it, args: [--set, filter.options.where=amont > 1], stdin: '{"amount":5}', status: 1, stderr: 'did you mean "amount"?'}
  - {name: it has no first field, args: [--set, filter.type=counter, --set, "filter.options={}"], status: 2, stderr: [is open, 'name one in "by"']}
  - {name: a record is no line, args: [--set, printer.options.format=lines], status: 2, stderr: whole records}
  - name: a path is a field, and a sort may go by one
    args: [--set, "printer.options={fields: [user.name], sort: [-n]}"]
    stdin: "{\"user\":{\"name\":\"a\"},\"n\":1}\n{\"user\":{\"name\":\"b\"},\"n\":2}\n"
    expect: "b\na\n"
  - name: a path into a value that has been set is refused, though an earlier step names it
    topology: |
      spouts: [{type: line-reader}]
      bolts:
        - {type: json-parser}
        - {type: blocklist, options: {field: user.email}}
        - {type: map, options: {set: {user: nil}}}
        - {type: printer, options: {fields: [user.email]}}
    status: 2
    stderr: a path leads only into what is as it was read
  - {name: so is setting a path, args: [--set, filter.type=map, --set, "filter.options={set: {user.email: nil}}"], status: 2, stderr: would be a new key}
  - name: an argument of compute means the same whatever else is named
    topology: |
      spouts: [{type: line-reader}]
      bolts:
        - {type: json-parser}
        - {type: aggregate, options: {by: "l[1]", compute: {first: "sum(l[1])", names: count(user.name), odd: sum(größe)}}}
    stdin: '{"l":[1,10],"größe":2}'
    expect: "10\t1\t0\t2\n"
  - {name: item 0 is warned of, args: [--set, "filter.options.where=tags[0]"], stderr: a list has no item 0}
  - name: a function that is passed on is no field
    args: [--set, "filter.options.where=pcall(split, s, ',') and s:gsub('.', tostring)"]
    stdin: '{"s":"a"}'
    expect: "{\"s\":\"a\"}\n"
  - name: a field of the parser's input must be kept
    args: [--set, line-reader.options.file-field=file, --set, filter.options.where=file]
    stdin: "{}"
    stderr: list that in "keep"
  - name: a ranker keeps it open
    args: [--set, filter.type=ranker, --set, "filter.options={order-by: n, top: 1, rank-field: place}"]
    stdin: "{\"x\":1,\"n\":1}\n{\"y\":2,\"n\":2}\n"
    expect: |
      {"y":2,"n":2,"place":1}
  - name: a field that is added beside the record hides none of its own
    args: [--set, filter.type=ranker, --set, "filter.options={order-by: n, rank-field: place}"]
    stdin: '{"place":"Oslo","n":1}'
    status: 1
    stderr: a record has its own "place"
  - name: unnest takes the list out
    args: [--set, filter.type=unnest, --set, "filter.options={field: tags, as: tag}"]
    stdin: '{"tags":["a","b"],"id":1}'
    expect: "{\"id\":1,\"tag\":\"a\"}\n{\"id\":1,\"tag\":\"b\"}\n"
  - name: dedupe goes by the whole record as it now is
    topology: |
      spouts: [{type: line-reader}]
      bolts: [{type: json-parser}, {type: map, options: {set: {m: fold(m)}}}, {type: dedupe}]
    stdin: "{\"m\":\"A\",\"x\":1}\n{\"x\":1,\"m\":\"a\"}\n{\"m\":\"a\",\"x\":2}\n"
    expect: "{\"m\":\"a\",\"x\":1}\n{\"m\":\"a\",\"x\":2}\n"
  - name: a script gets all of it, with its types
    args: [--set, "json-parser.options.types={n: int}", --set, filter.type=script, --set, "filter.options={fields: [t], lua: 'function process(t) t.n = t.n + 1 emit(t) end'}"]
    stdin: '{"z":[null],"n":"2"}'
    expect: "{\"z\":[null],\"n\":3}\n"
  - name: a bad record is kept whole, though nothing else needs it
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts:
        - {id: parse, type: json-parser}
        - {id: total, type: aggregate, options: {compute: {n: sum(n * 2)}}}
        - {id: end, type: discard}
        - {id: bad, type: printer, options: {fields: [record]}}
      streams:
        - {from: read, to: parse}
        - {from: parse, to: total}
        - {from: total, to: end}
        - {from: total, to: bad, grouping: {streamId: errors}}
    stdin: "{\"n\":1}\n{\"n\":\"x\", \"why\":1}\n"
    expect: "{\"n\":\"x\", \"why\":1}\n"
  - name: a join keeps it open
    topology: &join |
      spouts:
        - {id: read, type: line-reader}
        - {id: names, type: values, options: {fields: [code, name], rows: [[NO, Norway]]}}
      bolts:
        - {id: parse, type: json-parser}
        - {id: join, type: hash-join, options: {inputs: [{from: parse, key: country}, {from: names}]}}
        - {id: pick, type: filter, options: {where: n > 1}}
      streams: [{from: read, to: parse}, {from: parse, to: join}, {from: names, to: join}, {from: join, to: pick}]
    stdin: "{\"n\":1,\"country\":\"NO\"}\n{\"n\":2,\"country\":\"NO\"}\n"
    expect: |
      {"n":2,"country":"NO","code":"NO","name":"Norway"}
  - name: two open inputs are told apart by a prefix
    topology: *join
    args:
      - --set=names.type=csv-reader
      - --set=names.options={}
      - "--set=join.options.inputs=[{from: parse, key: country}, {from: names, key: code, prefix: c_}]"
      - --set=pick.options.where=c_country == "Norway"
      - --input=names=../../topologies/data/countries.csv
    stdin: '{"country":"no"}'
    expect: |
      {"country":"no","c_code":"no","c_country":"Norway"}
  - name: a name with that prefix cannot be the other's
    topology: *join
    args: &prefixed
      - --set=names.type=csv-reader
      - --set=names.options={}
      - "--set=join.options.inputs=[{from: parse, key: country}, {from: names, key: code, prefix: c_}]"
      - --set=join.options.join=left
      - --set=pick.options.where=c_country ~= "Peru"
      - --input=names=../../topologies/data/countries.csv
      - --format=csv
    stdin: '{"country":"no","c_country":"mine"}'
    status: 1
    stderr: the record has "c_country", but behind a join
  - name: a row with no partner has that input's columns
    topology: *join
    args: *prefixed
    stdin: "{\"country\":\"xx\"}\n{\"country\":\"no\"}\n"
    expect: "country,c_code,c_country\nxx,,\nno,no,Norway\n"
  - name: two open inputs are refused without a prefix
    topology: *join
    args: [--set, names.type=csv-reader, --set, "names.options={}", --set, "join.options.inputs=[{from: parse, key: country}, {from: names, key: code}]"]
    status: 2
    stderr: prefix

  - name: a row of CSV passes whole, in any dialect
    topology: &csv |
      spouts: [{type: csv-reader}]
      bolts: [{type: filter, options: {where: "true"}}, {type: printer}]
    args: [--set, filter.type=map, --set, "filter.options={set: {amount: amount * 2, new: id}}"]
    stdin: "Sales\r\n\r\nid;Note;Amount\r\n007;\"a;\"\"b\"\"\";2\r\n8;=x,y;3\r\n"
    expect: |
      id,Note,Amount,new
      007,"a;""b""",4,007
      8,"'=x,y",6,8
  - name: a column that the file lacks is named
    topology: *csv
    args: [--set, filter.options.where=amont > 1]
    stdin: "id,amount\n1,2\n"
    status: 1
    stderr: ['lacks the column "amont"', 'did you mean "amount"?']
  - name: with no field named, the header is told by its shape
    topology: *csv
    args: [--format, json]
    stdin: "Sales, by region\nMade on,2026,,\n\n,region,units,amount\n0,north,1,2\n1,south,,3\n"
    expect: |
      {"":"0","region":"north","units":"1","amount":"2"}
      {"":"1","region":"south","units":"","amount":"3"}
    stderr: "stdin:4: taking this for the header"
  - {name: one column, topology: *csv, stdin: "Staff\n\nname\nada\nbo\n", expect: "name\nada\nbo\n"}
  - {name: a short first row does not hide the header, topology: *csv, stdin: "a,b,c\n1,2\n3,4,5\n6,7,8\n", status: 1, stderr: "stdin:2: the row has 2 cells"}
  - {name: numbers are no header, topology: *csv, stdin: "1,2\n3,4\n", status: 1, stderr: seems to be no header}
  - {name: two columns of one name, topology: *csv, stdin: "a,b,a\nx,y,z\n", status: 1, stderr: columns 1 and 3 are both named "a"}
  - {name: an empty file has no rows, topology: *csv, stdin: "", expect: ""}
  - {name: without a header it needs fields, topology: *csv, args: [--set, csv-reader.options.header=false], status: 2, stderr: needs "fields"}
  - {name: the file's name comes last, topology: *csv, args: [--set, csv-reader.options.file-field=file], stdin: "a,b\nx,y\n", expect: "a,b,file\nx,y,stdin\n"}
  - {name: an empty result has the header, topology: *csv, args: [--set, filter.options.where=a > 5], stdin: "a,b\n1,2\n", expect: "a,b\n"}
  - {name: a decimal comma is no formula, topology: *csv, stdin: "a;b\n-2,5;-2+5\n", expect: "a,b\n\"-2,5\",'-2+5\n"}
  - name: a column that has been set is not read again in another letter case
    topology: *csv
    args: [--set, filter.type=map, --set, "filter.options={set: {email: nil}}", --set, "printer.options.fields=[Email]"]
    status: 2
    stderr: it has been set as "email"
  - {name: a title as wide as the header, topology: *csv, stdin: "Account:,12345\ndate,amount\n2026-01-01,2\n", status: 1, stderr: &doubt the header may be this line or line 2}
  - {name: a header narrower than its rows, topology: *csv, stdin: "name,city\nann,Oslo,x\nbo,Rome,y\n", status: 1, stderr: *doubt}
  - {name: a header that names little, topology: *csv, stdin: ",,,total\n0,1,a,4\n1,2,b,5\n", status: 1, stderr: *doubt}
  - {name: one column with commas, topology: *csv, stdin: "name\nSmith, John\nDoe, Jane\n", status: 1, stderr: *doubt}
  - name: behind an aggregate, a key is a field like any other
    topology: |
      spouts: [{type: csv-reader}]
      bolts: [{type: counter, options: {by: Region}}, {type: map, options: {set: {region: "Region:lower()"}}}]
    stdin: "region\nNorth\n"
    expect: "North\t1\tnorth\n"
