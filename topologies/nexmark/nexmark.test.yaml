# The events have only the fields that their query reads.
cases:
  - name: q0 passes bids on, and nothing else
    topology: q0.yaml
    stdin: &midnight |
      {"ts":86398000,"person":{"id":7,"name":"Ann"}}
      {"ts":86398000,"auction":{"id":123,"seller":7}}
      {"ts":86399999,"bid":{"auction":123,"bidder":7,"price":1000,"extra":"a"}}
      {"ts":86400000,"bid":{"auction":124,"bidder":8,"price":125,"extra":"b"}}
      {"ts":86460000,"bid":{"auction":246,"bidder":7,"price":250,"extra":"c"}}
    ordered: false
    expect: |
      123	7	1000	86399999	a
      124	8	125	86400000	b
      246	7	250	86460000	c
  - name: q1 turns dollars into euros
    topology: q1.yaml
    stdin: *midnight
    ordered: false
    expect: |
      123	7	908.0	86399999	a
      124	8	113.5	86400000	b
      246	7	227.0	86460000	c
  - name: q2 keeps the multiples of 123
    topology: q2.yaml
    stdin: *midnight
    ordered: false
    expect: |
      123	1000
      246	250
  - name: q3 joins sellers of three states to category 10, whichever comes first
    topology: q3.yaml
    stdin: |
      {"ts":0,"auction":{"id":1,"seller":7,"category":10}}
      {"ts":1,"person":{"id":7,"name":"Ann","city":"Bend","state":"OR"}}
      {"ts":2,"person":{"id":8,"name":"Bo","city":"Kent","state":"WA"}}
      {"ts":3,"person":{"id":9,"name":"Cy","city":"Boise","state":"ID"}}
      {"ts":4,"person":{"id":10,"name":"Di","city":"Napa","state":"CA"}}
      {"ts":5,"auction":{"id":2,"seller":7,"category":11}}
      {"ts":6,"auction":{"id":3,"seller":8,"category":10}}
      {"ts":7,"auction":{"id":4,"seller":9,"category":10}}
      {"ts":8,"auction":{"id":5,"seller":11,"category":10}}
      {"ts":900000,"auction":{"id":6,"seller":10,"category":10}}
    ordered: false
    expect: |
      Ann	Bend	OR	1
      Cy	Boise	ID	4
      Di	Napa	CA	6
  - name: q4 averages the winning prices of each category
    topology: q4.yaml
    stdin: &sales |
      {"ts":999,"bid":{"auction":1,"bidder":20,"price":900}}
      {"ts":1000,"auction":{"id":1,"seller":7,"category":10,"expires":5000}}
      {"ts":1000,"bid":{"auction":2,"bidder":21,"price":300}}
      {"ts":1000,"auction":{"id":2,"seller":7,"category":10,"expires":21000}}
      {"ts":1000,"auction":{"id":3,"seller":8,"category":11,"expires":9000}}
      {"ts":1000,"auction":{"id":4,"seller":8,"category":12,"expires":2000}}
      {"ts":2000,"bid":{"auction":1,"bidder":21,"price":50}}
      {"ts":3000,"bid":{"auction":3,"bidder":22,"price":70}}
      {"ts":2500,"bid":{"auction":3,"bidder":24,"price":70}}
      {"ts":2500,"bid":{"auction":3,"bidder":23,"price":70}}
      {"ts":5000,"bid":{"auction":1,"bidder":22,"price":101}}
      {"ts":5001,"bid":{"auction":1,"bidder":23,"price":800}}
      {"ts":6000,"auction":{"id":5,"seller":8,"category":11,"expires":26000}}
      {"ts":26000,"bid":{"auction":5,"bidder":20,"price":10}}
      {"ts":26001,"bid":{"auction":5,"bidder":21,"price":20}}
    ordered: false
    expect: |
      10	200.5
      11	40.0
  - name: q5 keeps ties, and puts a bid at a window's end in the next
    topology: q5.yaml
    stdin: |
      {"ts":10000,"bid":{"auction":1}}
      {"ts":12000,"bid":{"auction":2}}
      {"ts":11999,"bid":{"auction":1}}
      {"ts":13000,"bid":{"auction":2}}
      {"ts":20000,"bid":{"auction":2}}
    ordered: false
    expect: |
      2000	12000	1	2
      4000	14000	1	2
      4000	14000	2	2
      6000	16000	1	2
      6000	16000	2	2
      8000	18000	1	2
      8000	18000	2	2
      10000	20000	1	2
      10000	20000	2	2
      12000	22000	2	3
      14000	24000	2	1
      16000	26000	2	1
      18000	28000	2	1
      20000	30000	2	1
  - name: q6 averages a seller's last ten, by expiry and then by id
    topology: q6.yaml
    stdin: |
      {"ts":0,"auction":{"id":1,"seller":7,"expires":2100}}
      {"ts":0,"auction":{"id":2,"seller":7,"expires":2050}}
      {"ts":0,"auction":{"id":4,"seller":7,"expires":3000}}
      {"ts":0,"auction":{"id":3,"seller":7,"expires":3000}}
      {"ts":0,"auction":{"id":5,"seller":7,"expires":5000}}
      {"ts":0,"auction":{"id":6,"seller":7,"expires":6000}}
      {"ts":0,"auction":{"id":7,"seller":7,"expires":7000}}
      {"ts":0,"auction":{"id":8,"seller":7,"expires":8000}}
      {"ts":0,"auction":{"id":9,"seller":7,"expires":9000}}
      {"ts":0,"auction":{"id":10,"seller":7,"expires":10000}}
      {"ts":0,"auction":{"id":11,"seller":7,"expires":11000}}
      {"ts":0,"auction":{"id":12,"seller":8,"expires":4000}}
      {"ts":1,"bid":{"auction":1,"bidder":20,"price":20}}
      {"ts":1,"bid":{"auction":2,"bidder":20,"price":10}}
      {"ts":1,"bid":{"auction":4,"bidder":20,"price":40}}
      {"ts":1,"bid":{"auction":3,"bidder":20,"price":30}}
      {"ts":1,"bid":{"auction":5,"bidder":20,"price":50}}
      {"ts":1,"bid":{"auction":6,"bidder":20,"price":60}}
      {"ts":1,"bid":{"auction":7,"bidder":20,"price":70}}
      {"ts":1,"bid":{"auction":8,"bidder":20,"price":80}}
      {"ts":1,"bid":{"auction":9,"bidder":20,"price":90}}
      {"ts":1,"bid":{"auction":10,"bidder":20,"price":100}}
      {"ts":1,"bid":{"auction":11,"bidder":20,"price":110}}
      {"ts":1,"bid":{"auction":12,"bidder":20,"price":999}}
    ordered: false
    expect: |
      7	2	10.0
      7	1	15.0
      7	3	20.0
      7	4	25.0
      7	5	30.0
      7	6	35.0
      7	7	40.0
      7	8	45.0
      7	9	50.0
      7	10	55.0
      7	11	65.0
      8	12	999.0
  - name: q7 keeps ties, and takes a bid that is out of order
    topology: q7.yaml
    stdin: |
      {"ts":0,"bid":{"auction":1,"bidder":20,"price":90}}
      {"ts":5000,"bid":{"auction":2,"bidder":21,"price":80}}
      {"ts":10000,"bid":{"auction":1,"bidder":22,"price":5}}
      {"ts":12900,"bid":{"auction":1,"bidder":22,"price":4}}
      {"ts":9999,"bid":{"auction":3,"bidder":23,"price":90}}
      {"ts":30000,"bid":{"auction":1,"bidder":20,"price":1}}
    ordered: false
    expect: |
      0	10000	1	20	90	0
      0	10000	3	23	90	9999
      10000	20000	1	22	5	10000
      30000	40000	1	20	1	30000
  - name: q8 names a seller once, and only within one window
    topology: q8.yaml
    stdin: |
      {"ts":0,"auction":{"id":1,"seller":7}}
      {"ts":1000,"person":{"id":7,"name":"Ann"}}
      {"ts":2000,"person":{"id":8,"name":"Bo"}}
      {"ts":9999,"auction":{"id":2,"seller":7}}
      {"ts":9999,"person":{"id":9,"name":"Cy"}}
      {"ts":10000,"auction":{"id":3,"seller":9}}
      {"ts":10000,"person":{"id":10,"name":"Di"}}
      {"ts":19999,"auction":{"id":4,"seller":10}}
    ordered: false
    expect: |
      0	10000	7	Ann
      10000	20000	10	Di
  - name: q9 takes bids from opening to expiry, and of equal ones the earliest and then the lowest bidder
    topology: q9.yaml
    stdin: *sales
    ordered: false
    expect: |
      1	7	10	22	101	5000
      2	7	10	21	300	1000
      3	8	11	23	70	2500
      5	8	11	20	10	26000
  - name: q10 adds the day and the minute in UTC
    topology: q10.yaml
    stdin: *midnight
    ordered: false
    expect: |
      123	7	1000	86399999	a	1970-01-01	23:59
      124	8	125	86400000	b	1970-01-02	00:00
      246	7	250	86460000	c	1970-01-02	00:01
  - name: q11 ends a session after more than 10 seconds, unless a delayed bid bridges them
    topology: q11.yaml
    stdin: |
      {"ts":0,"bid":{"bidder":7}}
      {"ts":0,"bid":{"bidder":8}}
      {"ts":10000,"bid":{"bidder":7}}
      {"ts":11000,"bid":{"bidder":8}}
      {"ts":9000,"bid":{"bidder":8}}
      {"ts":20001,"bid":{"bidder":7}}
    ordered: false
    expect: |
      0	20000	7	2
      20001	30001	7	1
      0	21000	8	3
  - name: q12 counts by the clock, whatever ts says
    topology: q12.yaml
    simulate: true
    stdin: |
      {"ts":0,"bid":{"bidder":7}}
      {"ts":0,"person":{"id":9,"name":"Cy"}}
      {"ts":50000,"bid":{"bidder":8}}
      {"ts":90000,"bid":{"bidder":7}}
    ordered: false
    expect: |
      0	10000	7	2
      0	10000	8	1
  - name: q13 looks up the auction's last four digits in side.csv
    topology: q13.yaml
    stdin: |
      {"ts":0,"bid":{"auction":1000,"bidder":7,"price":10}}
      {"ts":1,"bid":{"auction":1004,"bidder":7,"price":20}}
      {"ts":2,"bid":{"auction":21001,"bidder":8,"price":30}}
    ordered: false
    expect: |
      1000	7	10	0	label-1000
      21001	8	30	2	label-1001
  - name: q14 has bounds on the price, and three times of day
    topology: q14.yaml
    stdin: |
      {"ts":0,"bid":{"auction":1,"bidder":7,"price":1101321,"extra":"c"}}
      {"ts":0,"bid":{"auction":1,"bidder":7,"price":55066080,"extra":"c"}}
      {"ts":25199999,"bid":{"auction":2,"bidder":7,"price":1101375,"extra":""}}
      {"ts":25200000,"bid":{"auction":3,"bidder":7,"price":55066000,"extra":"cCc"}}
      {"ts":28800000,"bid":{"auction":4,"bidder":7,"price":2000000,"extra":"ab"}}
      {"ts":68399999,"bid":{"auction":5,"bidder":7,"price":2000000,"extra":"c"}}
      {"ts":68400000,"bid":{"auction":6,"bidder":7,"price":2000000,"extra":"acca"}}
      {"ts":72000000,"bid":{"auction":7,"bidder":7,"price":2000000,"extra":"ccc"}}
    ordered: false
    expect: |
      2	7	1000048.5	nightTime	25199999	0
      3	7	49999928.0	otherTime	25200000	2
      4	7	1816000.0	dayTime	28800000	0
      5	7	1816000.0	dayTime	68399999	1
      6	7	1816000.0	otherTime	68400000	2
      7	7	1816000.0	nightTime	72000000	3
  - name: q15 counts by day, on both sides of each band's bounds
    topology: q15.yaml
    stdin: &bands |
      {"ts":0,"bid":{"auction":1,"bidder":7,"price":9999,"channel":"web"}}
      {"ts":60000,"bid":{"auction":1,"bidder":7,"price":10000,"channel":"web"}}
      {"ts":59000,"bid":{"auction":1,"bidder":8,"price":999999,"channel":"web"}}
      {"ts":86399999,"bid":{"auction":2,"bidder":7,"price":1000000,"channel":"app"}}
      {"ts":86400000,"bid":{"auction":1,"bidder":7,"price":5,"channel":"web"}}
    ordered: false
    expect: |
      1970-01-01	4	1	2	1	2	1	2	1	2	1	1	1
      1970-01-02	1	1	0	0	1	1	0	0	1	1	0	0
  - name: q16 counts by channel and day, with the latest minute
    topology: q16.yaml
    stdin: *bands
    ordered: false
    expect: |
      web	1970-01-01	00:01	3	1	2	0	2	1	2	0	1	1	1	0
      app	1970-01-01	23:59	1	0	0	1	1	0	0	1	1	0	0	1
      web	1970-01-02	00:00	1	1	0	0	1	1	0	0	1	1	0	0
  - name: q17 sums up each auction's day
    topology: q17.yaml
    stdin: *bands
    ordered: false
    expect: |
      1	1970-01-01	3	1	2	0	9999	999999	339999.3333333333	1019998
      2	1970-01-01	1	0	0	1	1000000	1000000	1000000.0	1000000
      1	1970-01-02	1	1	0	0	5	5	5.0	5
  - name: q18 goes by time rather than arrival, and then by the lower price
    topology: q18.yaml
    stdin: |
      {"ts":2000,"bid":{"auction":1,"bidder":7,"price":30}}
      {"ts":1000,"bid":{"auction":1,"bidder":7,"price":40}}
      {"ts":1000,"bid":{"auction":2,"bidder":7,"price":50}}
      {"ts":3000,"bid":{"auction":1,"bidder":8,"price":70}}
      {"ts":3000,"bid":{"auction":1,"bidder":8,"price":60}}
    ordered: false
    expect: |
      1	7	30	2000
      2	7	50	1000
      1	8	60	3000
  - name: q19 cuts at ten, with equal prices by bidder and then by time
    topology: q19.yaml
    stdin: |
      {"ts":0,"bid":{"auction":1,"bidder":9,"price":10}}
      {"ts":2,"bid":{"auction":1,"bidder":8,"price":10}}
      {"ts":1,"bid":{"auction":1,"bidder":8,"price":10}}
      {"ts":3,"bid":{"auction":1,"bidder":7,"price":20}}
      {"ts":3,"bid":{"auction":1,"bidder":7,"price":30}}
      {"ts":3,"bid":{"auction":1,"bidder":7,"price":40}}
      {"ts":3,"bid":{"auction":1,"bidder":7,"price":50}}
      {"ts":3,"bid":{"auction":1,"bidder":7,"price":60}}
      {"ts":3,"bid":{"auction":1,"bidder":7,"price":70}}
      {"ts":3,"bid":{"auction":1,"bidder":7,"price":80}}
      {"ts":3,"bid":{"auction":1,"bidder":7,"price":90}}
      {"ts":4,"bid":{"auction":2,"bidder":7,"price":5}}
    ordered: false
    expect: |
      1	7	90	3	1
      1	7	80	3	2
      1	7	70	3	3
      1	7	60	3	4
      1	7	50	3	5
      1	7	40	3	6
      1	7	30	3	7
      1	7	20	3	8
      1	8	10	1	9
      1	8	10	2	10
      2	7	5	4	1
  - name: q20 joins bids to category 10, also before the auction and after its end
    topology: q20.yaml
    stdin: |
      {"ts":0,"bid":{"auction":1,"bidder":20,"price":10}}
      {"ts":1000,"auction":{"id":1,"item":"lamp","seller":7,"expires":5000,"category":10}}
      {"ts":1000,"auction":{"id":2,"item":"vase","seller":7,"expires":5000,"category":11}}
      {"ts":2000,"bid":{"auction":2,"bidder":20,"price":20}}
      {"ts":2000,"bid":{"auction":3,"bidder":20,"price":30}}
      {"ts":900000,"bid":{"auction":1,"bidder":21,"price":40}}
    ordered: false
    expect: |
      1	20	10	0	lamp	7	5000
      1	21	40	900000	lamp	7	5000
  - name: q21 knows four channels in any letter case, and otherwise asks the URL
    topology: q21.yaml
    stdin: |
      {"ts":0,"bid":{"auction":1,"bidder":7,"price":10,"channel":"APPLE","url":"/?q=1&channel_id=9"}}
      {"ts":0,"bid":{"auction":2,"bidder":7,"price":10,"channel":"Google","url":"/"}}
      {"ts":0,"bid":{"auction":3,"bidder":7,"price":10,"channel":"facebook","url":"/"}}
      {"ts":0,"bid":{"auction":4,"bidder":7,"price":10,"channel":"Baidu","url":"/"}}
      {"ts":0,"bid":{"auction":5,"bidder":7,"price":10,"channel":"web","url":"/?q=1&channel_id=42&r=2"}}
      {"ts":0,"bid":{"auction":6,"bidder":7,"price":10,"channel":"web","url":"/?q=1&channel_id="}}
      {"ts":0,"bid":{"auction":7,"bidder":7,"price":10,"channel":"web","url":"/?q=1"}}
    ordered: false
    expect: |
      1	7	10	APPLE	0
      2	7	10	Google	1
      3	7	10	facebook	2
      4	7	10	Baidu	3
      5	7	10	web	42
  - name: q22 takes three folders from the URL, also an empty one
    topology: q22.yaml
    stdin: |
      {"ts":0,"bid":{"auction":1,"bidder":7,"price":10,"channel":"web","url":"https://bids.example/a/b/c/item.htm?q=1"}}
      {"ts":0,"bid":{"auction":2,"bidder":7,"price":20,"channel":"app","url":"https://bids.example/d//f/g/item.htm"}}
    ordered: false
    expect: |
      1	7	10	web	a	b	c
      2	7	20	app	d		f
