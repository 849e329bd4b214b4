import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TextInputFormat;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.TotalOrderPartitioner;
import org.apache.hadoop.streaming.StreamJob;
import org.apache.hadoop.util.ToolRunner;

/**
 * Runs a job on Hadoop's local runner, from the words that mrscope takes:
 *
 * <pre>
 * driver run JOB IN... OUT [-D NAME=VALUE]... [--reducers N] [--threads N]
 *            [--combiner | --no-combiner] [--boundaries FILE]
 * driver stream [Hadoop Streaming's flags]
 * driver serve
 * </pre>
 *
 * The first two print the counters. `serve` takes either, many times, and watches each run closely.
 */
public class Driver {
  private static final Map<String, Consumer<Job>> TWINS = Map.of(
      "wordcount", WordCount::configure,
      "wordcount-regex", WordCountRegex::configure,
      "wordcount-lower", WordCountLower::configure,
      "movie-keys", MovieKeys::configure,
      "max-temperature", MaxTemperature::configure,
      "total-sort", TotalSort::configure);

  public static void main(String[] words) throws Exception {
    if (List.of(words).equals(List.of("serve"))) {
      ((Command) Driver::runWatched).serve();
    } else {
      Counters counters = run(List.of(words), configuration());
      System.out.println(Command.JSON.writeValueAsString(Report.of(counters)));
    }
  }

  /** Hadoop's defaults, but that the client does not sleep for seconds after a job has ended. */
  static Configuration configuration() {
    Configuration conf = new Configuration();
    conf.setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 10);
    conf.setInt(Job.PROGRESS_MONITOR_POLL_INTERVAL_KEY, 10);
    return conf;
  }

  private static Object runWatched(List<String> words) throws Exception {
    Configuration conf = configuration();
    conf.set("fs.file.impl", QuickFileSystem.class.getName());
    // A file system that is kept would keep the block size of the first case.
    conf.setBoolean("fs.file.impl.disable.cache", true);
    conf.set("mapreduce.job.reduce.shuffle.consumer.plugin.class", OrderlyShuffle.class.getName());
    try (Report report = new Report()) {
      return report.with(run(words, conf));
    }
  }

  private static Counters run(List<String> words, Configuration conf) throws Exception {
    if (words.size() < 4 || !List.of("run", "stream").contains(words.get(0))) {
      throw new IllegalArgumentException("usage: driver run JOB IN... OUT, or driver stream FLAGS");
    }
    List<String> rest = words.subList(1, words.size());
    return words.get(0).equals("run") ? runTwin(rest, conf) : runStreaming(rest, conf);
  }

  private static Counters runTwin(List<String> words, Configuration conf) throws Exception {
    String name = words.get(0);
    if (!TWINS.containsKey(name)) {
      throw new IllegalArgumentException(name + " is none of " + TWINS.keySet());
    }
    Job job = Job.getInstance(conf, name);
    TWINS.get(name).accept(job);
    boolean combines = name.equals("wordcount-regex");
    List<Path> paths = new ArrayList<>();
    for (Iterator<String> rest = words.listIterator(1); rest.hasNext(); ) {
      String word = rest.next();
      switch (word) {
        case "--combiner", "--no-combiner" -> combines = word.equals("--combiner");
        case "--reducers" -> job.setNumReduceTasks(Integer.parseInt(rest.next()));
        case "--threads" -> setThreads(job.getConfiguration(), rest.next());
        case "--boundaries" -> setBoundaries(job.getConfiguration(), new File(rest.next()));
        case "-D" -> {
          String[] property = rest.next().split("=", 2);
          job.getConfiguration().set(property[0], property[1]);
        }
        default -> paths.add(new Path(word));
      }
    }
    if (!combines) {
      job.getConfiguration().unset(MRJobConfig.COMBINE_CLASS_ATTR);
    }
    FileOutputFormat.setOutputPath(job, paths.remove(paths.size() - 1));
    FileInputFormat.setInputPaths(job, paths.toArray(Path[]::new));
    return finish(job);
  }

  static Counters finish(Job job) throws Exception {
    if (!job.waitForCompletion(false)) {
      throw new IllegalStateException("the job failed");
    }
    return job.getCounters();
  }

  private static void setThreads(Configuration conf, String threads) {
    conf.set("mapreduce.local.map.tasks.maximum", threads);
    conf.set("mapreduce.local.reduce.tasks.maximum", threads);
  }

  /** Each line of the file is the first key of a reducer, from the second on. */
  private static void setBoundaries(Configuration conf, File lines) throws Exception {
    Path keys = new Path(lines + ".seq");
    try (SequenceFile.Writer writer = SequenceFile.createWriter(conf,
        SequenceFile.Writer.file(keys), SequenceFile.Writer.keyClass(Text.class),
        SequenceFile.Writer.valueClass(NullWritable.class))) {
      for (String line : Files.readAllLines(lines.toPath())) {
        writer.append(new Text(line), NullWritable.get());
      }
    }
    TotalOrderPartitioner.setPartitionFile(conf, keys);
  }

  /** The local runner sets mapreduce.job.maps to 1. A cluster obeys it, and so does this. */
  public static class AsOnACluster extends TextInputFormat {
    static final String MAPS = "mrscope.job.maps";

    @Override
    public InputSplit[] getSplits(JobConf job, int unused) throws IOException {
      return super.getSplits(job, job.getInt(MAPS, 1));
    }
  }

  private static Counters runStreaming(List<String> words, Configuration conf) throws Exception {
    var streaming = new StreamJob() {
      @Override
      public int submitAndMonitorJob() throws IOException {
        jobConf_.setInt(AsOnACluster.MAPS, jobConf_.getNumMapTasks());
        jobConf_.setInputFormat(AsOnACluster.class);
        jobConf_.setBooleanIfUnset("stream.map.input.ignoreKey", true);
        return super.submitAndMonitorJob();
      }

      Counters counters() throws Exception {
        return new Counters(running_.getCounters());
      }
    };
    if (ToolRunner.run(conf, streaming, words.toArray(String[]::new)) != 0) {
      throw new IllegalStateException("the job failed");
    }
    return streaming.counters();
  }
}
