"""Seeded random jobs. Hadoop's smallest buffer is 1 MiB, so it takes large input to spill."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import texts
from cases import Case

Properties = dict[str, object]

JOBS: dict[str, texts.Lines] = {
    "wordcount": texts.prose,
    "wordcount-regex": texts.prose,
    "wordcount-lower": texts.prose,
    "movie-keys": texts.ratings,
    "max-temperature": texts.temperatures,
    "total-sort": texts.prose,
}


def flags_of(properties: Properties) -> list[str]:
    return [word for name, value in properties.items() for word in ("-D", f"{name}={value}")]


def shuffle_settings(random: Random, size: int, maps: int) -> Properties:
    # Below a spill percent of 0.5, Hadoop's mapper races its spill thread.
    choices: dict[str, list[object]] = {
        "mapreduce.map.sort.spill.percent": [0.55, 0.6, 0.7, 0.9, 0.95],
        "mapreduce.task.io.sort.factor": [2, 2, 3, 4, 7],
        "mapreduce.map.combine.minspills": [1, 2, 5],
    }
    chosen: Properties = {"mapreduce.task.io.sort.mb": random.choice([1, 1, 1, 2])}
    if random.random() < 0.5:
        memory = int(size / maps * random.choice([0.3, 1, 3, 10, 30])) + 100
        chosen["mapreduce.reduce.memory.totalbytes"] = memory
        choices["mapreduce.reduce.shuffle.input.buffer.percent"] = [0.3, 0.5, 0.9]
        choices["mapreduce.reduce.shuffle.memory.limit.percent"] = [0.1, 0.2, 0.35]
        choices["mapreduce.reduce.shuffle.merge.percent"] = [0.4, 0.5, 0.9]
    return chosen | {k: random.choice(v) for k, v in choices.items() if random.random() < 0.6}


def with_huge_words(random: Random, lines: Iterator[str]) -> Iterator[str]:
    """Some records come near the size of the whole buffer, or pass it."""
    for line in lines:
        if random.random() < len(line) / 400_000:
            yield "x" * random.choice([300_000, 700_000, 2**20 - random.randint(0, 80), 1_200_000])
        yield line


def job_case(random: Random, folder: Path) -> Case:
    job = random.choice([*JOBS, "wordcount", "wordcount"])
    is_large = random.random() < 0.45
    size = random.randint(300_000, 3_000_000) if is_large else random.choice([60, 900, 20_000])
    lines = JOBS[job](random)
    if is_large and JOBS[job] is texts.prose and random.random() < 0.15:
        lines = with_huge_words(random, lines)
    inputs = texts.write_files(random, folder, lines, size)

    maps = random.choice([1, 1, 2, 3, 9] if is_large else [1, 2, 5, 12, 25])
    properties = shuffle_settings(random, size, maps)
    split = random.choice(["mapreduce.input.fileinputformat.split.maxsize", "fs.local.block.size"])
    properties[split] = size // maps + random.randint(1, 9)
    if random.random() < 0.15:
        properties["mapreduce.input.fileinputformat.split.minsize"] = size // 3 + 1
    if random.random() < 0.1:
        properties["mapreduce.output.textoutputformat.separator"] = random.choice([",", "=>"])

    # Without reducers, the Java key of max-temperature would have to print itself.
    reducers = random.choice([1, 1, 2, 3, 4, 7] + [0] * (job != "max-temperature"))
    args = [*flags_of(properties), "--reducers", str(reducers)]
    if job not in ("max-temperature", "total-sort"):
        args += random.choice([[], ["--combiner"], ["--no-combiner"]])
    return Case.write(folder, job, args, inputs)


# Hadoop leaves the order of a key's values open, so no reducer here depends on it.
SPLIT_WORDS = """awk '{ for (i = 1; i <= NF; i++) print $i "\\t1" }'"""
COUNT_AND_REPORT = (
    """awk '{ print $1 "\\t" NF } NF > 1 { print "reporter:counter:Lines,long," NF | "cat >&2" }'"""
)
NAME_THE_TASK = (
    """awk '{ print $1 "\\t" ENVIRON["mapreduce_job_reduces"] + ENVIRON["BONUS"]"""
    """ + ENVIRON["mapreduce_map_input_start"] % 7 + ENVIRON["mapreduce_map_input_length"] % 5 }'"""
)


def summer(separator_in: str, separator_out: str) -> str:
    """Adds up what follows the last separator, for each run of lines that agree before it."""
    return (
        f"""awk -F '[{separator_in}]' '{{ key = substr($0, 1, length($0) - length($NF) - 1) }}"""
        f""" NR > 1 && key != last {{ print last "{separator_out}" sum; sum = 0 }}"""
        f""" {{ last = key; sum += int($NF) }}"""
        f""" END {{ if (NR) print last "{separator_out}" sum }}'"""
    )


def word_streaming(random: Random) -> tuple[Properties, list[str], Iterator[str]]:
    flags = ["-mapper", random.choice([SPLIT_WORDS, COUNT_AND_REPORT, NAME_THE_TASK])]
    flags += ["-cmdenv", f"BONUS={random.randint(0, 9)}"]
    reads, writes = random.choice(["\t", "\t", ":"]), random.choice(["\t", "\t", ";"])
    properties: Properties = {}
    if (reads, writes) != ("\t", "\t"):
        properties["stream.reduce.input.field.separator"] = reads
        properties["stream.reduce.output.field.separator"] = writes
    flags += ["-reducer", random.choice([summer(reads, writes)] * 5 + ["NONE"])]
    if random.random() < 0.5:
        flags += ["-combiner", summer(reads, writes)]
    return properties, flags, texts.prose(random)


def key_option(random: Random, fields: int, sorts: bool) -> str:
    """It starts within the first `fields` fields."""
    first = random.randint(1, fields)
    start = f"{first}.2" if first < fields and random.random() < 0.3 else first
    last = random.randint(first, 4)
    end = random.choice(["", f",{first}", f",{last}", f",{last}.3"])
    if sorts and start in (2, 4) and random.random() < 0.7:
        return f"-k{start},{start}{random.choice(['n', 'nr'])}"  # all of a number, and no more
    return f"-k{start}{end}{random.choice(['', 'r']) if sorts else ''}"


def field_streaming(random: Random) -> tuple[Properties, list[str], Iterator[str]]:
    separator, key_fields = random.choice(["\t", ".", ","]), random.randint(1, 4)
    properties: Properties = {
        "stream.map.output.field.separator": separator,
        "mapreduce.map.output.key.field.separator": separator,
        "stream.num.map.output.key.fields": key_fields,
    }
    flags = ["-mapper", "cat"]
    if random.random() < 0.7:
        flags += ["-partitioner", "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"]
        if options := [key_option(random, 4, False) for _ in range(random.randint(0, 2))]:
            properties["mapreduce.partition.keypartitioner.options"] = " ".join(options)
    # Hadoop has no sound order for keys that tie, that both lack a field, or that write one number
    # in two ways. So compared rows are tidy, and the whole key comes last.
    if compares := random.random() < 0.7:
        options = [key_option(random, key_fields, True) for _ in range(random.randint(0, 2))]
        options += random.choice([[], [], ["-r"]])
        properties["mapreduce.job.output.key.comparator.class"] = (
            "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator"
        )
        properties["mapreduce.partition.keycomparator.options"] = " ".join([*options, "-k1r"])
    if key_fields < 4:
        properties["stream.reduce.input.field.separator"] = "|"
        properties["stream.num.reduce.output.key.fields"] = random.randint(1, 2)
        flags += ["-reducer", "cut -d | -f 1"]
    return properties, flags, texts.rows(random, separator, untidy=not compares)


def streaming_case(random: Random, folder: Path) -> Case:
    size = random.choice([60, 900, 20_000, 20_000, random.randint(300_000, 2_500_000)])
    properties, flags, lines = random.choice([word_streaming, field_streaming])(random)
    inputs = texts.write_files(random, folder, lines, size)
    maps = random.choice([1, 2, 3, 8, 14])
    properties |= shuffle_settings(random, size, maps)
    if maps != 2:
        properties["mapreduce.job.maps"] = maps
    if "NONE" not in flags:
        flags += ["-numReduceTasks", str(random.choice([0, 1, 1, 2, 3, 5]))]
    return Case.write(folder, "stream", flags_of(properties) + flags, inputs)
