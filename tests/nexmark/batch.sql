-- Nexmark's queries over finished tables, in SQL that both DuckDB and SQLite run.
-- Times are milliseconds. Each engine is given utc_day, utc_minute and utc_hour, and SQLite split_part too.
-- What is not named as a query is a view.

-- name: winner
-- Of equal prices the earliest wins, and then the lowest bidder.
SELECT id, seller, category, expires, bidder, price, ts
FROM (SELECT a.id, a.seller, a.category, a.expires, b.bidder, b.price, b.ts,
             row_number() OVER (PARTITION BY a.id ORDER BY b.price DESC, b.ts, b.bidder) AS nth
      FROM bid AS b JOIN auction AS a ON a.id = b.auction
      WHERE a.ts <= b.ts AND b.ts <= a.expires)
WHERE nth = 1;

-- name: banded
SELECT *, utc_day(ts) AS day, CASE WHEN price < 10000 THEN 1 WHEN price < 1000000 THEN 2 ELSE 3 END AS band
FROM bid;

-- name: q0
SELECT auction, bidder, price, ts, extra FROM bid;

-- name: q1
SELECT auction, bidder, price * 0.908, ts, extra FROM bid;

-- name: q2
SELECT auction, price FROM bid WHERE auction % 123 = 0;

-- name: q3
SELECT p.name, p.city, p.state, a.id
FROM person AS p JOIN auction AS a ON a.seller = p.id
WHERE p.state IN ('CA', 'ID', 'OR') AND a.category = 10;

-- name: q4
SELECT category, avg(price) FROM winner GROUP BY category;

-- name: q5
WITH pane AS (SELECT ts - ts % 2000 AS since, auction, count(*) AS bids FROM bid GROUP BY since, auction),
     shift (ms) AS (VALUES (0), (2000), (4000), (6000), (8000)),
     ranked AS (SELECT since - ms AS opens, auction, sum(bids) AS total,
                       rank() OVER (PARTITION BY since - ms ORDER BY sum(bids) DESC) AS nth
                FROM pane CROSS JOIN shift GROUP BY since - ms, auction)
SELECT opens, opens + 10000, auction, total FROM ranked WHERE nth = 1;

-- name: q6
SELECT seller, id, avg(price) OVER last_ten
FROM winner
WINDOW last_ten AS (PARTITION BY seller ORDER BY expires, id ROWS BETWEEN 9 PRECEDING AND CURRENT ROW);

-- name: q7
WITH timed AS MATERIALIZED (SELECT ts - ts % 10000 AS opens, auction, bidder, price, ts FROM bid)
SELECT opens, opens + 10000, auction, bidder, price, ts
FROM timed JOIN (SELECT opens, max(price) AS price FROM timed GROUP BY opens) USING (opens, price);

-- name: q8
SELECT opens, opens + 10000, id, name
FROM (SELECT ts - ts % 10000 AS opens, id, name FROM person)
JOIN (SELECT DISTINCT ts - ts % 10000 AS opens, seller AS id FROM auction) USING (opens, id);

-- name: q9
SELECT id, seller, category, bidder, price, ts FROM winner;

-- name: q10
SELECT auction, bidder, price, ts, extra, utc_day(ts), utc_minute(ts) FROM bid;

-- name: q11
WITH marked AS (SELECT bidder, ts, ts - lag(ts) OVER (PARTITION BY bidder ORDER BY ts) AS pause FROM bid),
     numbered AS (SELECT bidder, ts,
                         count(*) FILTER (WHERE pause > 10000) OVER (PARTITION BY bidder ORDER BY ts) AS nth
                  FROM marked)
SELECT min(ts), max(ts) + 10000, bidder, count(*) FROM numbered GROUP BY bidder, nth;

-- name: q12
-- Windows by the clock differ from run to run, but their totals do not.
SELECT bidder, count(*) FROM bid GROUP BY bidder;

-- name: q13
SELECT b.auction, b.bidder, b.price, b.ts, s.value FROM bid AS b JOIN side AS s ON s.key = b.auction % 10000;

-- name: q14
SELECT auction, bidder, euros,
       CASE WHEN utc_hour(ts) <= 6 OR utc_hour(ts) >= 20 THEN 'nightTime'
            WHEN utc_hour(ts) BETWEEN 8 AND 18 THEN 'dayTime'
            ELSE 'otherTime' END,
       ts, length(extra) - length(replace(extra, 'c', ''))
FROM (SELECT auction, bidder, price * 0.908 AS euros, ts, extra FROM bid)
WHERE euros > 1000000 AND euros < 50000000;

-- name: q15
SELECT day,
       count(*), count(*) FILTER (WHERE band = 1),
       count(*) FILTER (WHERE band = 2), count(*) FILTER (WHERE band = 3),
       count(DISTINCT bidder), count(DISTINCT bidder) FILTER (WHERE band = 1),
       count(DISTINCT bidder) FILTER (WHERE band = 2), count(DISTINCT bidder) FILTER (WHERE band = 3),
       count(DISTINCT auction), count(DISTINCT auction) FILTER (WHERE band = 1),
       count(DISTINCT auction) FILTER (WHERE band = 2), count(DISTINCT auction) FILTER (WHERE band = 3)
FROM banded GROUP BY day;

-- name: q16
SELECT channel, day, utc_minute(max(ts)),
       count(*), count(*) FILTER (WHERE band = 1),
       count(*) FILTER (WHERE band = 2), count(*) FILTER (WHERE band = 3),
       count(DISTINCT bidder), count(DISTINCT bidder) FILTER (WHERE band = 1),
       count(DISTINCT bidder) FILTER (WHERE band = 2), count(DISTINCT bidder) FILTER (WHERE band = 3),
       count(DISTINCT auction), count(DISTINCT auction) FILTER (WHERE band = 1),
       count(DISTINCT auction) FILTER (WHERE band = 2), count(DISTINCT auction) FILTER (WHERE band = 3)
FROM banded GROUP BY channel, day;

-- name: q17
SELECT auction, day,
       count(*), count(*) FILTER (WHERE band = 1),
       count(*) FILTER (WHERE band = 2), count(*) FILTER (WHERE band = 3),
       min(price), max(price), avg(price), sum(price)
FROM banded GROUP BY auction, day;

-- name: q18
WITH ranked AS (SELECT auction, bidder, price, ts,
                       row_number() OVER (PARTITION BY auction, bidder ORDER BY ts DESC, price) AS nth
                FROM bid)
SELECT auction, bidder, price, ts FROM ranked WHERE nth = 1;

-- name: q19
WITH ranked AS (SELECT auction, bidder, price, ts,
                       row_number() OVER (PARTITION BY auction ORDER BY price DESC, bidder, ts) AS nth
                FROM bid)
SELECT auction, bidder, price, ts, nth FROM ranked WHERE nth <= 10;

-- name: q20
SELECT b.auction, b.bidder, b.price, b.ts, a.item, a.seller, a.expires
FROM bid AS b JOIN auction AS a ON a.id = b.auction
WHERE a.category = 10;

-- name: q21
WITH known AS (SELECT auction, bidder, price, channel,
                      CASE lower(channel)
                        WHEN 'apple' THEN '0'
                        WHEN 'google' THEN '1'
                        WHEN 'facebook' THEN '2'
                        WHEN 'baidu' THEN '3'
                        ELSE split_part(split_part(url, '&channel_id=', 2), '&', 1)
                      END AS channel_id
               FROM bid)
SELECT auction, bidder, price, channel, channel_id FROM known WHERE channel_id <> '';

-- name: q22
SELECT auction, bidder, price, channel, split_part(url, '/', 4), split_part(url, '/', 5), split_part(url, '/', 6)
FROM bid;
