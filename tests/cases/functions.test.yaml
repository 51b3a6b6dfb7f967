topology: |
  spouts: [{type: values, options: {fields: [nothing], rows: [[null]]}}]
  bolts:
    - {type: map, options: {keep: [], set: {x: nothing}}}
    - {type: printer, options: {format: json}}
cases:
  - name: "format_time(1774823400250, '%F %T.%f %z %%f', 'Europe/Berli"
    args:
      - |
        --set=map.options.set.x="format_time(1774823400250, '%F %T.%f %z %%f', 'Europe/Berlin')"
    expect: |
      {"x":"2026-03-30 00:30:00.250 +0200 %f"}
  - name: "format_time(-1, '%F %f')"
    args:
      - |
        --set=map.options.set.x="format_time(-1, '%F %f')"
    expect: |
      {"x":"1969-12-31 999"}
  - name: "parse_time('2026-03-02 10:00', nil, 'Europe/Berlin')"
    args:
      - |
        --set=map.options.set.x="parse_time('2026-03-02 10:00', nil, 'Europe/Berlin')"
    expect: |
      {"x":1772442000000}
  - name: "parse_time('2.3.2026', '%d.%m.%Y')"
    args:
      - |
        --set=map.options.set.x="parse_time('2.3.2026', '%d.%m.%Y')"
    expect: |
      {"x":1772409600000}
  - name: "split('a::b::', '::')"
    args:
      - |
        --set=map.options.set.x="split('a::b::', '::')"
    expect: |
      {"x":["a","b",""]}
  - name: "extract('id=42&x', 'id=([0-9]+)')"
    args:
      - |
        --set=map.options.set.x="extract('id=42&x', 'id=([0-9]+)')"
    expect: |
      {"x":"id=42"}
  - name: "extract('id=42', '=(?P<n>.+)', 'n')"
    args:
      - |
        --set=map.options.set.x="extract('id=42', '=(?P<n>.+)', 'n')"
    expect: |
      {"x":"42"}
  - name: "extract('b', '(a)|b', 1)"
    args:
      - |
        --set=map.options.set.x="extract('b', '(a)|b', 1)"
    expect: |
      {"x":null}
  - name: "{contains({404, 500}, '404'), contains({'007'}, '7'), conta"
    args:
      - |
        --set=map.options.set.x="{contains({404, 500}, '404'), contains({'007'}, '7'), contains('abc', 'bc'), contains({k = 1}, 'k'), contains(nothing, 1)}"
    expect: |
      {"x":[true,false,true,true,false]}
  - name: "{round(2.675, 2), round(-2.5), round(1250, -2), round('0.12"
    args:
      - |
        --set=map.options.set.x="{round(2.675, 2), round(-2.5), round(1250, -2), round('0.125', 2), round(7, 2), round(1e-7, 2)}"
    expect: |
      {"x":[2.68,-3,1300,0.13,7,0.0]}
  - name: "fold(' STRASSE ') == fold('Straße')"
    args:
      - |
        --set=map.options.set.x="fold(' STRASSE ') == fold('Straße')"
    expect: |
      {"x":true}
  - name: "to_json({b = {}, a = 0 / 0})"
    args:
      - |
        --set=map.options.set.x="to_json({b = {}, a = 0 / 0})"
    expect: |
      {"x":"{\"a\":null,\"b\":[]}"}
  - name: "from_json('{\"b\":{},\"a\":null}')"
    args:
      - |
        --set=map.options.set.x="from_json('{\"b\":{},\"a\":null}')"
    expect: |
      {"x":{"b":{},"a":null}}
  - name: "split(nothing, ',') or fold(nothing) or round(nothing) or e"
    args:
      - |
        --set=map.options.set.x="split(nothing, ',') or fold(nothing) or round(nothing) or extract(nothing, 'a') or parse_time(nothing) or format_time(nothing, '%F')"
    expect: |
      {"x":null}
  - {name: check finds a pattern that is not valid, args: ['--set=map.options.set.x="extract(nothing, ''('')"'], status: 2, stderr: the pattern is not valid}
  - {name: and an unknown zone, args: ['--set=map.options.set.x="format_time(0, ''%F'', ''Mars'')"'], status: 2, stderr: is not a time zone}
  - {name: and a group that is not there, args: ['--set=map.options.set.x="extract(nothing, ''a'', 1)"'], status: 2, stderr: a group of the pattern}
  - {name: text that is no time, args: ['--set=map.options.set.x="parse_time(''1/2/2026'')"'], status: 1, stderr: give its format}
  - {name: text that is no JSON, args: ['--set=map.options.set.x="from_json(''{'')"'], status: 1, stderr: is not valid JSON}
  - {name: seconds are no milliseconds, args: ['--set=map.options.set.x="format_time(1772442300, ''%F'')"'], status: 1, stderr: read it with parse_time()}
  - {name: a format of Java's, args: ['--set=map.options.set.x="format_time(0, ''yyyy'')"'], status: 2, stderr: a format of strftime's}
  - name: a script has them too, unless it has its own
    topology: |
      spouts: [{type: values, options: {fields: [text], rows: ["a,b"]}}]
      bolts:
        - type: script
          options:
            fields: [parts, own]
            lua: |
              function round() return "own" end
              function process(t) emit(split(t.text, ","), round(1)) end
    expect: "[\"a\",\"b\"]\town\n"
