"""The jobs, and the figures that each must reach."""

from dataclasses import replace

from inputs import HOT_ROWS, JOIN_MATCHES, WIDE_ROWS
from measure import STATE
from model import (
    SAME_MEMORY,
    TOPOLOGIES,
    Agreement,
    Delay,
    DelayJob,
    DuckDb,
    Figure,
    JavaWordCount,
    Job,
    Kcat,
    KcatCopy,
    Needs,
    Storm,
    Submit,
    Target,
    TopicCopy,
)
from on_cluster import BROKERS, KCAT_UNHINDERED, TOPIC

# Enough for DuckDB to join without its disk, where it is fastest.
JOIN_MEMORY = "1GiB"


def count_words(source: str, order: str = "ORDER BY n DESC, word") -> DuckDb:
    return DuckDb(f"""
        SELECT word, count(*) AS n
        FROM (SELECT unnest(string_split(lower(line), ' ')) AS word
              FROM read_csv('{source}', columns = {{line: 'VARCHAR'}}, header = false,
                            delim = '\t', quote = '', escape = '', auto_detect = false))
        WHERE word <> '' GROUP BY word {order}""")


TOP_HASHTAGS = DuckDb(r"""
    SELECT tag, count(*) AS n
    FROM (SELECT unnest(regexp_extract_all(lower(text), '#\w+')) AS tag
          FROM read_json('$posts', format = 'newline_delimited', columns = {text: 'VARCHAR'}))
    GROUP BY tag ORDER BY n DESC, tag LIMIT 100""")

CSV_SHAPE = "columns = {id: 'BIGINT', value: 'VARCHAR'}, header = true, auto_detect = false"
ORDERED_JOIN = DuckDb(
    f"""SELECT l.id, l.value, r.id, r.value
        FROM read_csv('$left', {CSV_SHAPE}) l JOIN read_csv('$right', {CSV_SHAPE}) r ON l.id = r.id
        ORDER BY l.id""",
    memory_limit=JOIN_MEMORY,
)

KCAT = Kcat(["-C", "-b", BROKERS, "-t", TOPIC, "-e", "-q", "-f", r"%s\t%k\t%p\t%o\n", *KCAT_UNHINDERED])

WORD_COUNT = Storm("word-count", "$english")
SLIDE = "--set count.options.window.slide=5s"


def big_join(name: str, title: str, more_input: str, rows: int) -> Job:
    arguments = "--set join.options.memory=128MiB --input left=$wide_left --input right=$wide_right"
    subject = Storm("join", f"{arguments} {more_input}")
    return Job(name, title, subject, None, [Target(Figure.PEAK_MIB, 256)], rows=rows, slow=True)


RUNNING_ON_STORM = Submit(TOPOLOGIES / "word-count.yaml", "$english", workers=1, once_started=True)


def submitted(name: str, title: str, workers: int, slow: bool = False) -> Job:
    subject = Submit(TOPOLOGIES / "word-count.yaml", "$english", workers)
    peer = JavaWordCount("$english", workers)
    return Job(
        name, title, subject, peer, [Target(Figure.SPEEDUP, 1)], slow=slow, long=True, needs=Needs.STORM
    )


JOBS: list[Job | DelayJob] = [
    Job(
        "word-count",
        "Word count of 200 MB of English, against DuckDB",
        WORD_COUNT,
        count_words("$english"),
        [Target(Figure.SPEEDUP, 5, 8), Target(Figure.PEAK_MIB, 48)],
    ),
    Job(
        "words-mode",
        "Word count in words mode, against whitespace mode",
        Storm("word-count", "$english --set split.options.mode=words"),
        WORD_COUNT,
        [Target(Figure.TIME_RATIO, 1.5, 1.1)],
        Agreement.NONE,
    ),
    Job(
        "pipe",
        "Word count from a pipe, against a file",
        Storm("word-count", "", piped="$english"),
        WORD_COUNT,
        [Target(Figure.TIME_RATIO, 1.5, 1.1)],
    ),
    Job(
        "many-tasks",
        "Word count with 40 normalizers and 16 counters, against 2 and 2",
        Storm("word-count", "$english --set split.parallelism=40 --set count.parallelism=16"),
        WORD_COUNT,
        [Target(Figure.TIME_RATIO, 1.7, 1.2)],
    ),
    Job(
        "tracked",
        "Word count with every line tracked to its ack, against untracked",
        Storm("word-count", "$english --set read.options.reliable=true"),
        WORD_COUNT,
        [Target(Figure.TIME_RATIO, 2, 1.3)],
    ),
    Job(
        "timeline",
        "Word count with a point in the timeline every 100 ms, against none",
        Storm("word-count", "$english --stats-interval 100ms"),
        Storm("word-count", "$english --stats-interval 1d"),
        [Target(Figure.TIME_RATIO, 1.03)],
    ),
    Job(
        "state",
        "Word count of 3 GB with a checkpoint every second, against none",
        Storm("word-count", f"$english_huge --state {STATE} --checkpoint-interval 1s"),
        Storm("word-count", "$english_huge"),
        [Target(Figure.TIME_RATIO, 1.1)],
        long=True,
    ),
    Job(
        "many-keys",
        "About 2 million distinct words, unsorted, against DuckDB",
        Storm("word-count", "$many_keys --set print.options={}"),
        count_words("$many_keys", order=""),
        [Target(Figure.SPEEDUP, 3.5, 6), Target(Figure.MEMORY_RATIO, 1)],
        Agreement.SAME_ROWS,
    ),
    Job(
        "not-ascii",
        "Word count of Cyrillic and accented Latin, against DuckDB",
        Storm("word-count", "$not_ascii"),
        count_words("$not_ascii"),
        [Target(Figure.SPEEDUP, 5, 8)],
    ),
    Job(
        "hashtags",
        "Top 100 hashtags of 200 MB of JSON lines, against DuckDB",
        Storm("hashtags", "$posts"),
        TOP_HASHTAGS,
        [Target(Figure.SPEEDUP, 3.5, 6)],
        rows=100,
    ),
    Job(
        "join",
        f"Join of 5 million rows a side in key order, against DuckDB, each in {JOIN_MEMORY}",
        Storm("join", f"--set join.options.memory={JOIN_MEMORY} --input left=$left --input right=$right"),
        ORDERED_JOIN,
        [Target(Figure.SPEEDUP, 2.5, 4)],
        rows=JOIN_MATCHES,
    ),
    DelayJob(
        "start-up",
        "Word count of three lines, start to exit",
        Storm("word-count", ""),
        Delay.START_TO_EXIT,
        Target(Figure.MILLISECONDS, 20),
    ),
    DelayJob(
        "latency",
        "One line through an idle topology, 99th percentile",
        Storm("word-count", "--set count.options.running=true --set print.options={}"),
        Delay.LINE_P99,
        Target(Figure.MILLISECONDS, 5),
    ),
    Job(
        "ten-times",
        "Word count of ten times the input, against once",
        Storm("word-count", "$english_long"),
        Storm("word-count", "$english_short"),
        [Target(Figure.TIME_RATIO, 11), SAME_MEMORY],
        Agreement.NONE,
    ),
    Job(
        "sliding",
        "15 million events in windows of 5m that slide by 5s, against tumbling ones",
        Storm("windows", f"$events {SLIDE}"),
        Storm("windows", "$events"),
        [Target(Figure.SPEEDUP, 0.5)],
        Agreement.NONE,
    ),
    Job(
        "long-stream",
        "Sliding windows with lag over ten times as long a stream, against once",
        Storm("windows", f"$events {SLIDE}"),
        Storm("windows", f"$events_short {SLIDE}"),
        [SAME_MEMORY],
        Agreement.NONE,
    ),
    Job(
        "storm",
        "Word count, against Java bolts in one Storm worker that has started and warmed up",
        WORD_COUNT,
        JavaWordCount("$english", workers=1, warm_up="$english_short"),
        [Target(Figure.SPEEDUP, 20, 100)],
        long=True,
        needs=Needs.STORM,
    ),
    Job(
        "classpath",
        "Those Java bolts under --classpath, against the same in one Storm worker, both warmed up",
        JavaWordCount("$english", workers=1, warm_up="$english_short", under_classpath=True),
        JavaWordCount("$english", workers=1, warm_up="$english_short"),
        [Target(Figure.SPEEDUP, 1)],
        long=True,
        needs=Needs.STORM,
    ),
    Job(
        "submitted",
        "Word count on one Storm worker, against Java bolts, both once they have started",
        RUNNING_ON_STORM,
        JavaWordCount("$english", workers=1, warm_up="$english_short"),
        [Target(Figure.SPEEDUP, 10)],
        long=True,
        needs=Needs.STORM,
    ),
    Job(
        "submitted-checkpoints",
        "The same with a checkpoint each second, against none",
        replace(RUNNING_ON_STORM, options=("--checkpoint-interval=1s",)),
        replace(RUNNING_ON_STORM, options=("--checkpoint-interval=1h",)),
        [Target(Figure.TIME_RATIO, 1.15)],
        slow=True,
        long=True,
        needs=Needs.STORM,
    ),
    submitted("submit", "Word count on one Storm worker, submission to result, against Java bolts", 1),
    submitted("submit-two", "The same on two workers", 2, slow=True),
    Job(
        "kafka",
        "Printing a topic of 1.5 million lines of English, against kcat",
        Storm("kafka", f"--set read.options.brokers={BROKERS} --set read.options.topic={TOPIC}"),
        KCAT,
        [Target(Figure.SPEEDUP, 0.8)],
        Agreement.SAME_ROWS,
        needs=Needs.ENGLISH_TOPIC,
    ),
    Job(
        "kafka-copy",
        "Copying that topic's whole messages to another, against kcat piped to kcat",
        TopicCopy(),
        KcatCopy(),
        [Target(Figure.SPEEDUP, 1)],
        Agreement.SAME_ROWS,
        needs=Needs.ENGLISH_TOPIC,
    ),
    Job(
        "exactly-once",
        "That copy with exactly-once, against at least once, both with checkpoints",
        TopicCopy(f"--state {STATE} --set write.options.exactly-once=true"),
        TopicCopy(f"--state {STATE}"),
        [Target(Figure.TIME_RATIO, 1.2)],
        Agreement.SAME_ROWS,
        needs=Needs.ENGLISH_TOPIC,
    ),
    big_join("big-join", "Join of 2 GB with memory: 128MiB", "", WIDE_ROWS),
    big_join(
        "hot-left",
        "The 2 GB join with a million more rows of one key in the first input",
        "--input left=$hot_key",
        WIDE_ROWS + HOT_ROWS,
    ),
    big_join(
        "hot-right",
        "The 2 GB join with a million more rows of one key in the second input",
        "--input right=$hot_key",
        WIDE_ROWS + HOT_ROWS,
    ),
]
