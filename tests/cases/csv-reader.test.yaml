topology: |
  spouts: [{id: read, type: csv-reader, options: {fields: [id, name, qty], types: {qty: int}}}]
  bolts: [{id: print, type: printer}]
  streams: [{from: read, to: print}]
cases:
  - name: untyped cells stay as they are, and an empty typed one is null
    args: [--format, json]
    stdin: "id,name,qty\n007, b ,\n8,,-3"
    expect: |
      {"id":"007","name":" b ","qty":null}
      {"id":"8","name":"","qty":-3}
  - name: quotes hold delimiters, quotes and line breaks
    stdin: "id,name,qty\n1,\"a, \"\"b\"\"\nc\",2\n2, \"d,e\" ,3\n3,5\" nail,4\n"
    expect: "1\ta, \"b\"\\nc\t2\n2\td,e\t3\n3\t5\" nail\t4\n"
  - {name: a BOM and CRLF, stdin: "\uFEFFid,name,qty\r\n1,a,2\r\n", expect: &one "1\ta\t2\n"}
  - {name: CR alone, stdin: "id,name,qty\r1,a,2\r", expect: *one}
  - {name: semicolons, stdin: "sep=;\nid;name;qty\n1;a;2\n", expect: *one}
  - {name: tabs, stdin: "id\tname\tqty\n1\ta\t2\n", expect: *one}
  - {name: bars, stdin: "id|name|qty\n1|a|2\n", expect: *one}
  - {name: titles and blank rows, stdin: "\"Stock, id\n,,\n\nid,name,qty\n,,\n \n1,a,2\n\n", expect: *one}
  - {name: headers in any case and order, stdin: "QTY ,x,\" Name\",Id\n2,x,a,1\n", expect: *one}
  - {name: spaces after every delimiter, stdin: "id, name , qty\n1,  a   , 2\n", expect: *one}
  - name: but not in quotes, or in a row that is written otherwise
    stdin: "id, name, qty\n1, \" a\", 2\n3, b ,4\n"
    expect: "1\t a\t2\n3\t b \t4\n"
  - {name: an exact header wins, stdin: "ID,id,name,qty\nx,1,a,2\n", expect: *one}
  - {name: delimiters at the end of a row, stdin: "id,name,qty\n1,a,2,,\n", expect: *one}
  - {name: delimiters at the end of the header, stdin: "id,name,qty,,\n1,a,2\n", expect: *one}
  - name: files that were joined
    stdin: "id,name,qty\n1,a,2\n\uFEFFid,name,qty\nid,name,qty\n"
    expect: *one
    stderr: "stdin:3: passing over a repeat of the header"
  - {name: a header alone, stdin: "id,name,qty", expect: ""}
  - {name: a stated delimiter, args: [--set, "read.options.delimiter=':'"], stdin: "id:name:qty\n1:a:2", expect: *one}
  - name: fields under other headers
    args: [--set, "read.options.fields={id: Nr., name: Größe, qty: qty}"]
    stdin: "nr.,GRÖßE,qty\n1,a,2\n"
    expect: *one

  - {name: no header, args: &bare [--set, read.options.header=false], stdin: "\n1;a;2;more\n", expect: *one}
  - name: columns by number
    args: [--set, read.options.header=false, --set, "read.options.fields={id: 4, name: 1, qty: 2}"]
    stdin: "a,2,x,1\n"
    expect: *one
  - {name: no header and no rows, args: *bare, expect: ""}
  - {name: no header and two ways to split, args: *bare, stdin: "1,5;a;2,5\n", status: 1, stderr: "`delimiter`"}

  - name: a missing column is named with the nearest
    stdin: "Stock\nid,name,qtty\n1,a,2\n"
    status: 1
    stderr: ["stdin:2: ", 'lacks the column "qty"', 'did you mean "qtty"']
  - {name: data with no header, stdin: "1,a,2\n", status: 1, stderr: "header: false"}
  - {name: empty input, status: 1, stderr: 'no header row with the columns "id", "name", "qty"'}
  - {name: UTF-16, stdin: "i\0d\0,\0n\0", status: 1, stderr: --encoding}
  - {name: two columns of one name, stdin: "id,name,qty,id\n", status: 1, stderr: columns 1 and 4 are both named}
  - name: a bad value is placed behind titles and cells of several lines
    stdin: "Stock\nid,name,qty\n1,\"a\nb\r\nc\",2\n\n2,b,many\n"
    status: 1
    stderr: 'stdin:7: "many" in field "qty" is no int'
  - {name: too few cells, stdin: "id,name,qty\n1,a\n", status: 1, stderr: "stdin:2: the row has 2 cells instead of 3"}
  - {name: too many cells, stdin: "id,name,qty\n1,a,2,5\n", status: 1, stderr: [4 cells instead of 3, put quotes]}
  - {name: an open quote, stdin: "id,name,qty\n1,\"a,2\n2,b,3\n", status: 1, stderr: "stdin:2: a quote is never closed"}
  - name: a stray quote takes no sound rows with it
    args: [--on-error, skip]
    stdin: "id,name,qty\n0,\"x,1\n1,\"a\",2\n2,\"y,3\n1,a,2\n"
    expect: "1\ta\t2\n1\ta\t2\n"
    stats: {read.skipped: 2}
  - name: bad rows go to the reader of errors as they were written
    topology: |
      spouts: [{id: read, type: csv-reader, options: {fields: [a, b], types: {b: int}}}]
      bolts: [{id: good, type: discard}, {id: bad, type: printer}]
      streams: [{from: read, to: good}, {from: read, to: bad, grouping: {streamId: errors}}]
    stdin: "a,b\r\n1,2\r\n\"1\",x\r\n"
    expect: "\"1\",x\tstdin:3: \"x\" in field \"b\" is no int\n"
    stats: {good.executed: 1}

  - name: data above the header is refused, even where bad records are skipped
    args: [--on-error, skip]
    stdin: &above "Stock\n\n7,x,1\n8,y,2,\nid,name,qty\n1,a,2\n"
    status: 1
    stderr: ["stdin:5: the header is on line 5, below 2 rows", the first on line 3, "`skip-rows: 4`"]
  - {name: unless it is passed over, args: [--set, read.options.skip-rows=4], stdin: *above, expect: *one}
  - {name: the header is passed over too, args: [--set, read.options.skip-rows=5], stdin: *above, status: 1, stderr: 5 lines of `skip-rows`}
  - name: lines are passed over in a file with no header
    args: [--set, read.options.skip-rows=2, --set, read.options.header=false]
    stdin: "\"Stock\r\n7,x,1\r\n1,a,2\r\n"
    expect: *one
  - {name: one title may be as wide as the header, stdin: "\"Stock\nlist\",March,2026\nid,name,qty\n1,a,2\n", expect: *one}
  - {name: others are not or have blanks, stdin: "by,Ann,\nat,noon,\nx,y\nx,y\nw,x,y,z\nw,x,y,z\nid,name,qty\n1,a,2\n", expect: *one}

  - name: a cell under a last column with no name
    stdin: &unnamed "id,name,qty,\n1,a,2, \n2,b,1,200\n"
    status: 1
    stderr: ["stdin:3: the row has a cell under a last column with no name", "`extra-cells: ignore`"]
  - {name: is a bad record, args: [--on-error, skip], stdin: *unnamed, expect: *one, stats: {read.skipped: 1}}
  - name: unless extra cells are ignored
    args: [--set, read.options.extra-cells=ignore]
    stdin: "id,name,qty,\n1,a,2,note\n1,a,2,,more\n"
    expect: "1\ta\t2\n1\ta\t2\n"
  - {name: another column may lack its name, stdin: ",id,,name,qty\n0,1,x,a,2\n", expect: *one}

  - name: between tabs a stray quote is plain text
    stdin: "id\tname\tqty\n1\t\"Rain\" at night\t2\n2\t\"Sun\t3\n3\t\"a \"\"b\"\"\"\t4\n4\t\"\t5\n"
    expect: "1\t\"Rain\" at night\t2\n2\t\"Sun\t3\n3\ta \"b\"\t4\n4\t\"\t5\n"
  - name: two stray quotes that would swallow rows are refused
    args: [--on-error, skip]
    stdin: &inches "id\tname\tqty\r\n1\t\"Rain\t2\r\n\r\n2\tSun\t3\r\n3\t12\"\t4\r\n"
    status: 1
    stderr: ["stdin:2: a cell in quotes spans 4 lines", "`quote: none`", "`quote: double`"]
  - {name: they may be text, args: [--set, read.options.quote=none], stdin: *inches, expect: "1\t\"Rain\t2\n2\tSun\t3\n3\t12\"\t4\n"}
  - name: or quotes
    args: [--set, read.options.quote=double]
    stdin: "id,name,qty\n1,\"a,2\n3,b\",4\n"
    expect: "1\ta,2\\n3,b\t4\n"
  - {name: they are found in different columns, stdin: "id,name,qty\n\"1,0\",\"a,2\n3\",\"b,c\",4\n", status: 1, stderr: spans 2 lines}
  - name: and around a comment
    args: [--set, "read.options.comment='#'"]
    stdin: "id,name,qty\n1,\"a,2\n# paused\n3,b\",4\n"
    status: 1
    stderr: spans 3 lines
  - {name: a cell with one line that is no row is a cell, stdin: "id,name,qty\n1,\"a,2\nb\n3,c\",4\n", expect: "1\ta,2\\nb\\n3,c\t4\n"}
  - {name: two stray quotes in one row, stdin: "id\tname\tqty\n\"1\t12\"\t4\n", status: 1, stderr: [2 cells instead of 3, "`quote: none`"]}

  - name: a backslash may escape, and stays before any other character
    args: [--set, read.options.escape=backslash, --format, json]
    stdin: &escaped |
      id,name,qty
      1,"a \"b\" ""c"" \\",2
      2,d\,e\
      f,3
      3,C:\dir\\,4
    expect: |
      {"id":"1","name":"a \"b\" \"c\" \\","qty":2}
      {"id":"2","name":"d,e\nf","qty":3}
      {"id":"3","name":"C:\\dir\\","qty":4}
  - {name: such a file names the option, stdin: *escaped, status: 1, stderr: ["stdin:2: ", "`escape: backslash`"]}
  - name: comments are skipped wherever a row may begin
    args: [--set, "read.options.comment='#'"]
    stdin: "#7,x,1\n#8,y,2\n# id,name,qty\nid,name,qty\n#9,z,3\n1,#a,2\n# \"open\n\"#2\",\"b\n#c\",3\n#end"
    expect: "1\t#a\t2\n#2\tb\\n#c\t3\n"
  - name: and count as lines
    args: [--set, "read.options.comment='//'"]
    stdin: "// log\nid,name,qty\n// paused\n1,a,x\n"
    status: 1
    stderr: "stdin:4: "
  - {name: an empty comment, args: [--set, "read.options.comment=''"], status: 2, stderr: begins with}

  - {name: a long delimiter, args: [--set, "read.options.delimiter='::'"], status: 2, stderr: one ASCII character}
  - {name: a type for no field, args: [--set, "read.options.types={qt: int}"], status: 2, stderr: did you mean "qty"}
  - {name: an unknown type, args: [--set, "read.options.types={qty: itn}"], status: 2, stderr: '"int"'}

  - name: thousands that can be nothing else
    topology: &floats |
      spouts: [{id: read, type: csv-reader, options: {fields: [k, x], types: {x: float}}}]
      bolts: [{id: print, type: printer}]
      streams: [{from: read, to: print}]
    stdin: "k,x\na,\"1,234.5\"\nb,1.234\nc,1 234\n"
    expect: "a\t1234.5\nb\t1.234\nc\t1234.0\n"
  - name: a last row of totals is pointed out
    topology: *floats
    stdin: "k,x\r\na,1\r\n\"Grand Total\",1\r\n,\r\n"
    expect: "a\t1.0\nGrand Total\t1.0\n"
    stderr: 'stdin:3: the last row, "Grand Total", looks like the totals'
  - name: and can be left out
    topology: *floats
    args: [--set, read.options.comment=Total]
    stdin: "k,x\na,1\nTotal,1"
    expect: "a\t1.0\n"
  - {name: "1,234 is ambiguous", topology: *floats, stdin: "k,x\na,\"1,234\"\n", status: 1, stderr: [ambiguous, "`decimal"]}
  - {name: 1.234 between semicolons too, topology: *floats, stdin: "k;x\na;1.234\n", status: 1, stderr: ambiguous}
  - {name: a decimal comma, topology: *floats, stdin: "k;x\na;1,5\n", status: 1, stderr: 'set `decimal: ","`'}
  - name: a stated point settles both
    topology: *floats
    args: [--set, 'read.options.decimal="."']
    stdin: "k;x\na;1.234\nb;1,234\n"
    expect: "a\t1.234\nb\t1234.0\n"
  - name: so does a stated comma
    topology: *floats
    args: [--set, 'read.options.decimal=","']
    stdin: "k;x\na;1.234\nb;1,234\n"
    expect: "a\t1234.0\nb\t1.234\n"
  - name: one short line does not excuse the rows between two stray quotes
    topology: |
      spouts: [{id: read, type: csv-reader, options: {fields: [k, v]}}]
      bolts: [{id: print, type: printer}]
      streams: [{from: read, to: print}]
    stdin: "k\tv\n\"Rain\t1\na\t1\nb\t1\nc\t1\nd\t1\ne\t1\nf\t1\ng\t1\nshort\nnail 5\"\t1\n"
    status: 1
    stderr: "`quote: none`"
