"""The jobs on whole records, expressions and logs."""

import json
import shlex
from statistics import median

from measure import Bench, Study
from model import Agreement, DelayJob, DuckDb, Figure, Job, Storm, Target

NANOSECONDS_A_ROW = Target(Figure.NANOSECONDS, 5)
SAME_COST = [Target(Figure.TIME_RATIO, 1.1)]
FASTER_IN_NO_MORE_MEMORY = [Target(Figure.SPEEDUP, 1.5, 3), Target(Figure.MEMORY_RATIO, 1)]
ROUNDS = 5

PURCHASES = """
    read_csv('$purchases', header = true, auto_detect = false,
             columns = {id: 'BIGINT', buyer: 'BIGINT', region: 'VARCHAR', status: 'VARCHAR',
                        qty: 'BIGINT', price: 'DOUBLE', rate: 'DOUBLE'})"""
REVENUE = DuckDb(f"""
    SELECT region, sum(qty * price * rate)::DECIMAL(18, 4) FROM {PURCHASES}
    WHERE status = 'paid' GROUP BY region ORDER BY region""")
LATEST_ROW = DuckDb(f"FROM {PURCHASES} QUALIFY row_number() OVER (PARTITION BY buyer ORDER BY id DESC) = 1")
DISTINCT_BUYERS = DuckDb(f"SELECT region, count(DISTINCT buyer) FROM {PURCHASES} GROUP BY 1 ORDER BY 1")

# Its reader of CSV splits such lines faster than a pattern does.
ERROR_RATE = DuckDb("""
    SELECT start, start + 300000, path,
           ((20000 * count(*) FILTER (status >= 500) + count(*)) // (2 * count(*)) / 10000)::DECIMAL(18, 4),
           quantile_disc(seconds, 0.95)::DECIMAL(18, 3)
    FROM (SELECT epoch_ms(strptime(stamp, '[%d/%b/%Y:%H:%M:%S')) // 300000 * 300000 AS start,
                 split_part(request, ' ', 2) AS path, status, seconds
          FROM read_csv('$timed_requests', header = false, delim = ' ', quote = '"', auto_detect = false,
                        columns = {ip: 'VARCHAR', ident: 'VARCHAR', name: 'VARCHAR', stamp: 'VARCHAR',
                                   zone: 'VARCHAR', request: 'VARCHAR', status: 'INTEGER', bytes: 'BIGINT',
                                   referer: 'VARCHAR', agent: 'VARCHAR', seconds: 'DOUBLE'}))
    GROUP BY start, path""")

# In the benchmark's arguments, $$ is a dollar sign.
COMBINED = (
    '$$remote_addr - $$remote_user [$$time_local] "$$request" $$status $$body_bytes_sent '
    '"$$http_referer" "$$http_user_agent"'
)
LOG_FORMAT = shlex.quote(f"--set=parse.options={json.dumps({'log-format': COMBINED})}")
NGINX_AS_PATTERN = {
    "pattern": r'^(?P<ip>\S+) \S+ (?P<user>\S+) \[(?P<time>[^\]]+)\] "(?P<method>\S+) (?P<path>\S+) [^"]*" '
    r'(?P<status>\d+) (?P<bytes>\d+) "(?P<referer>[^"]*)" "(?P<agent>[^"]*)"',
    "types": {"time": "time", "status": "int", "bytes": "int"},
}
PATTERN = shlex.quote(f"--set=parse.options={json.dumps(NGINX_AS_PATTERN)}")
ALL_COLUMNS = "'--set=read.options.fields=[id, buyer, region, status, qty, price, rate]'"


def expressions(bench: Bench) -> bool:
    stats = bench.folder / "stats.json"
    costs: dict[str, list[float]] = {"compare": [], "multiply": []}
    for _ in range(ROUNDS):
        bench.cost(Storm("expression", f"$purchases --stats-json {stats}"))
        for name, each in costs.items():
            each.append(1e6 * json.loads(stats.read_text())["components"][name]["execute_latency_ms"])
    verdicts = {name: NANOSECONDS_A_ROW.verdict(median(each)) for name, each in costs.items()}
    for name, each in costs.items():
        print(f"  {name}: {median(each):.1f} ns a row: {verdicts[name]}")
    return "MISSED" not in verdicts.values()


JOBS: list[Job | DelayJob | Study] = [
    Job(
        "revenue",
        "A filter, a product of three fields and sums by 50 regions over 5 million CSV rows, against DuckDB",
        Storm("revenue", "$purchases"),
        REVENUE,
        [Target(Figure.SPEEDUP, 2, 4)],
    ),
    Job(
        "latest-row",
        "The latest of those rows for each of 2.4 million buyers, against DuckDB",
        Storm("latest-row", "$purchases"),
        LATEST_ROW,
        FASTER_IN_NO_MORE_MEMORY,
        Agreement.SAME_ROWS,
    ),
    Job(
        "distinct-buyers",
        "The distinct buyers of each region in those rows, against DuckDB",
        Storm("distinct-buyers", "$purchases"),
        DISTINCT_BUYERS,
        FASTER_IN_NO_MORE_MEMORY,
    ),
    Job(
        "access-log",
        "Error rate and p95 by path and 5 minutes over 1.2 million requests, against DuckDB",
        Storm("access-log", "$timed_requests"),
        ERROR_RATE,
        [Target(Figure.SPEEDUP, 2, 4)],
        Agreement.SAME_ROWS,
    ),
    Job(
        "log-format",
        "An access log by its log-format, against the preset",
        Storm("parse-log", f"$requests_long {LOG_FORMAT}"),
        Storm("parse-log", "$requests_long"),
        SAME_COST,
    ),
    Job(
        "pattern",
        "An access log by a regular expression, against the preset",
        Storm("parse-log", f"$requests_long {PATTERN}"),
        Storm("parse-log", "$requests_long"),
        [Target(Figure.TIME_RATIO)],
    ),
    Job(
        "open-json",
        "Hashtags from an open stream of JSON, against listed fields",
        Storm("hashtags", "$posts --set parse.options={} --set tags.options.field=text"),
        Storm("hashtags", "$posts"),
        SAME_COST,
    ),
    Job(
        "open-csv",
        "Whole CSV rows through a filter, against all their columns listed",
        Storm("pass-rows", "$purchases"),
        Storm("pass-rows", f"$purchases {ALL_COLUMNS}"),
        SAME_COST,
    ),
    Study(
        "expressions", "A comparison and a product of two fields, with the copying of their rows", expressions
    ),
]
