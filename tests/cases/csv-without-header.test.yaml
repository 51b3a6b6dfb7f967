topology: |
  spouts: [{id: read, type: csv-reader}]
  bolts: [{id: print, type: printer}]
  streams: [{from: read, to: print}]
cases:
  - {name: decimal commas between semicolons, stdin: "1,5;2,5\n3,5;4,5\n", status: 1, stderr: &none "stdin:1: the row has only numbers"}
  - {name: between tabs, stdin: "1,5\t2,5\n3,5\t4,5\n", status: 1, stderr: *none}
  - {name: in quotes, stdin: "\"1,5\",\"2,5\"\n\"3,5\",\"4,5\"\n", status: 1, stderr: *none}
  - {name: groups of digits, stdin: "1.234,5;7\n2,5;8\n", status: 1, stderr: *none}
  - {name: currency signs, stdin: "$1.50,7\n$2,8\n", status: 1, stderr: *none}
  - {name: a title with a decimal comma, stdin: "Sum;1,5\nk;v\na;b\n", status: 1, stderr: the header may be this line or line 2}
  - name: a row of words and numbers may be a header, and is pointed out
    stdin: "name,2025,2026\na,1,2\n"
    expect: "name,2025,2026\na,1,2\n"
    stderr: "stdin:1: taking this for the header, though it has a number"
