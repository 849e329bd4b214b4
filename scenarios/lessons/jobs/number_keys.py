def map(offset: int, line: str):
    yield int(line), None  # the key is a number, as with Hadoop's IntWritable
