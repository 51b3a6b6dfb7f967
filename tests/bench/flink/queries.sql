-- Nexmark's queries in Flink's streaming SQL. on_flink.py declares the tables, in which event_time is ts with a
-- watermark of 4 seconds. What is not named as a query is a view.
--
-- There is no q6: Flink orders an OVER window of ten rows only by a time attribute, which the winners do not have.

-- name: offer
-- No auction lasts more than 20 seconds, which makes this an interval join.
SELECT a.id, a.seller, a.category, b.bidder, b.price, b.ts
FROM auction AS a JOIN bid AS b ON a.id = b.auction
WHERE b.event_time BETWEEN a.event_time AND a.event_time + INTERVAL '20' SECOND AND b.ts <= a.expires;

-- name: banded
SELECT *, DATE_FORMAT(event_time, 'yyyy-MM-dd') AS `day`,
       CASE WHEN price < 10000 THEN 1 WHEN price < 1000000 THEN 2 ELSE 3 END AS band
FROM bid;

-- name: q0
SELECT auction, bidder, price, ts, extra FROM bid;

-- name: q1
SELECT auction, bidder, price * 0.908e0, ts, extra FROM bid;

-- name: q2
SELECT auction, price FROM bid WHERE MOD(auction, 123) = 0;

-- name: q3
SELECT p.name, p.city, p.state, a.id
FROM person AS p JOIN auction AS a ON a.seller = p.id
WHERE p.state IN ('CA', 'ID', 'OR') AND a.category = 10;

-- name: q4
SELECT category, AVG(CAST(best AS DOUBLE))
FROM (SELECT category, MAX(price) AS best FROM offer GROUP BY id, category)
GROUP BY category;

-- name: q5
-- A window's Top-N knows only ROW_NUMBER, which would drop ties.
WITH counted AS (
  SELECT window_start, window_end, auction, COUNT(*) AS bids
  FROM TABLE(HOP(TABLE bid, DESCRIPTOR(event_time), INTERVAL '2' SECOND, INTERVAL '10' SECOND))
  GROUP BY window_start, window_end, auction)
SELECT c.window_start, c.window_end, c.auction, c.bids
FROM counted AS c
JOIN (SELECT window_start, window_end, MAX(bids) AS bids FROM counted GROUP BY window_start, window_end) AS m
ON c.window_start = m.window_start AND c.window_end = m.window_end AND c.bids = m.bids;

-- name: q7
WITH timed AS (SELECT * FROM TABLE(TUMBLE(TABLE bid, DESCRIPTOR(event_time), INTERVAL '10' SECOND)))
SELECT t.window_start, t.window_end, t.auction, t.bidder, t.price, t.ts
FROM timed AS t
JOIN (SELECT window_start, window_end, MAX(price) AS price FROM timed GROUP BY window_start, window_end) AS m
ON t.window_start = m.window_start AND t.window_end = m.window_end AND t.price = m.price;

-- name: q8
SELECT p.window_start, p.window_end, p.id, p.name
FROM (SELECT * FROM TABLE(TUMBLE(TABLE person, DESCRIPTOR(event_time), INTERVAL '10' SECOND))) AS p
JOIN (SELECT window_start, window_end, seller
      FROM TABLE(TUMBLE(TABLE auction, DESCRIPTOR(event_time), INTERVAL '10' SECOND))
      GROUP BY window_start, window_end, seller) AS a
ON p.window_start = a.window_start AND p.window_end = a.window_end AND p.id = a.seller;

-- name: q9
SELECT id, seller, category, bidder, price, ts
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY price DESC, ts, bidder) AS nth FROM offer)
WHERE nth = 1;

-- name: q10
SELECT auction, bidder, price, ts, extra, DATE_FORMAT(event_time, 'yyyy-MM-dd'), DATE_FORMAT(event_time, 'HH:mm')
FROM bid;

-- name: q11
SELECT window_start, window_end, bidder, COUNT(*)
FROM TABLE(SESSION(TABLE bid PARTITION BY bidder, DESCRIPTOR(event_time), INTERVAL '10' SECOND))
GROUP BY window_start, window_end, bidder;

-- name: q12
-- Here event_time is when the row was read. On PROCTIME(), the last window would be lost at the end of the file.
SELECT window_start, window_end, bidder, COUNT(*)
FROM TABLE(TUMBLE(TABLE bid, DESCRIPTOR(event_time), INTERVAL '10' SECOND))
GROUP BY window_start, window_end, bidder;

-- name: q13
-- The connector for files has no lookup join.
SELECT b.auction, b.bidder, b.price, b.ts, s.`value`
FROM bid AS b JOIN side AS s ON s.key = MOD(b.auction, 10000);

-- name: q14
SELECT auction, bidder, euros,
       CASE WHEN HOUR(event_time) <= 6 OR HOUR(event_time) >= 20 THEN 'nightTime'
            WHEN HOUR(event_time) BETWEEN 8 AND 18 THEN 'dayTime'
            ELSE 'otherTime' END,
       ts, CHAR_LENGTH(extra) - CHAR_LENGTH(REPLACE(extra, 'c', ''))
FROM (SELECT *, price * 0.908e0 AS euros FROM bid)
WHERE euros > 1000000 AND euros < 50000000;

-- name: q15
SELECT `day`,
       COUNT(*), COUNT(*) FILTER (WHERE band = 1),
       COUNT(*) FILTER (WHERE band = 2), COUNT(*) FILTER (WHERE band = 3),
       COUNT(DISTINCT bidder), COUNT(DISTINCT bidder) FILTER (WHERE band = 1),
       COUNT(DISTINCT bidder) FILTER (WHERE band = 2), COUNT(DISTINCT bidder) FILTER (WHERE band = 3),
       COUNT(DISTINCT auction), COUNT(DISTINCT auction) FILTER (WHERE band = 1),
       COUNT(DISTINCT auction) FILTER (WHERE band = 2), COUNT(DISTINCT auction) FILTER (WHERE band = 3)
FROM banded GROUP BY `day`;

-- name: q16
SELECT channel, `day`, DATE_FORMAT(TO_TIMESTAMP_LTZ(MAX(ts), 3), 'HH:mm'),
       COUNT(*), COUNT(*) FILTER (WHERE band = 1),
       COUNT(*) FILTER (WHERE band = 2), COUNT(*) FILTER (WHERE band = 3),
       COUNT(DISTINCT bidder), COUNT(DISTINCT bidder) FILTER (WHERE band = 1),
       COUNT(DISTINCT bidder) FILTER (WHERE band = 2), COUNT(DISTINCT bidder) FILTER (WHERE band = 3),
       COUNT(DISTINCT auction), COUNT(DISTINCT auction) FILTER (WHERE band = 1),
       COUNT(DISTINCT auction) FILTER (WHERE band = 2), COUNT(DISTINCT auction) FILTER (WHERE band = 3)
FROM banded GROUP BY channel, `day`;

-- name: q17
SELECT auction, `day`,
       COUNT(*), COUNT(*) FILTER (WHERE band = 1),
       COUNT(*) FILTER (WHERE band = 2), COUNT(*) FILTER (WHERE band = 3),
       MIN(price), MAX(price), AVG(CAST(price AS DOUBLE)), SUM(price)
FROM banded GROUP BY auction, `day`;

-- name: q18
SELECT auction, bidder, price, ts
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY auction, bidder ORDER BY ts DESC, price) AS nth FROM bid)
WHERE nth = 1;

-- name: q19
SELECT auction, bidder, price, ts, nth
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY auction ORDER BY price DESC, bidder, ts) AS nth FROM bid)
WHERE nth <= 10;

-- name: q20
SELECT b.auction, b.bidder, b.price, b.ts, a.item, a.seller, a.expires
FROM bid AS b JOIN auction AS a ON a.id = b.auction
WHERE a.category = 10;

-- name: q21
SELECT *
FROM (SELECT auction, bidder, price, channel,
             CASE LOWER(channel)
               WHEN 'apple' THEN '0'
               WHEN 'google' THEN '1'
               WHEN 'facebook' THEN '2'
               WHEN 'baidu' THEN '3'
               ELSE SPLIT_INDEX(SPLIT_INDEX(url, '&channel_id=', 1), '&', 0)
             END AS channel_id
      FROM bid)
WHERE channel_id <> '';

-- name: q22
SELECT auction, bidder, price, channel, SPLIT_INDEX(url, '/', 3), SPLIT_INDEX(url, '/', 4), SPLIT_INDEX(url, '/', 5)
FROM bid;
