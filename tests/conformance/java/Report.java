import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.log4j.AppenderSkeleton;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.spi.LoggingEvent;

/**
 * What a run did, in the shape of `mrscope run --report`. Hadoop tells of splits and spills only in
 * its log, so this listens to that. Maps must run one at a time, as they do by default.
 */
class Report extends AppenderSkeleton implements AutoCloseable {
  /** These depend on the machine, the path or the time. */
  private static final Set<String> NOT_PORTABLE =
      Set.of("SPLIT_RAW_BYTES", "FAILED_SHUFFLE", "GC_TIME_MILLIS", "COMMITTED_HEAP_BYTES");
  private static final Pattern SPLIT = Pattern.compile("Processing split: .*/(.*):(\\d+)\\+(\\d+)");
  private static final Pattern RECORDS = Pattern.compile("Map input records=(\\d+)");
  private static final Logger LOG = Logger.getLogger("org.apache.hadoop.mapred");

  private static class MapTask {
    String file;
    long start;
    long length;
    long records;
    int spills;
  }

  private final List<MapTask> maps = new ArrayList<>();

  Report() {
    LOG.setLevel(Level.INFO);
    LOG.addAppender(this);
  }

  @Override
  protected void append(LoggingEvent event) {
    String message = event.getRenderedMessage();
    Matcher split = SPLIT.matcher(message);
    Matcher records = RECORDS.matcher(message);
    if (split.matches()) {
      MapTask map = new MapTask();
      map.file = split.group(1);
      map.start = Long.parseLong(split.group(2));
      map.length = Long.parseLong(split.group(3));
      maps.add(map);
    } else if (message.startsWith("Finished spill") || message.startsWith("Record too large")) {
      maps.get(maps.size() - 1).spills++;
    } else if (message.startsWith("Final Counters") && records.find()) {
      maps.get(maps.size() - 1).records = Long.parseLong(records.group(1));
    }
  }

  Map<String, Object> with(Counters counters) {
    maps.sort(Comparator.<MapTask, String>comparing(map -> map.file)
        .thenComparingLong(map -> map.start));
    Map<String, Object> report = of(counters);
    report.put("splits", maps.stream().map(map -> new TreeMap<>(Map.of(
        "file", map.file, "start", map.start, "length", map.length, "records", map.records)))
        .toList());
    report.put("spills_per_map", maps.stream().map(map -> map.spills).toList());
    return report;
  }

  static Map<String, Object> of(Counters counters) {
    Map<String, Long> framework = new LinkedHashMap<>();
    Map<String, Long> own = new TreeMap<>();
    for (CounterGroup group : counters) {
      String name = group.getName();
      for (Counter counter : group) {
        if (name.equals(TaskCounter.class.getName())) {
          framework.put(counter.getName(), counter.getValue());
        } else if (!name.startsWith("org.apache.") && !name.equals("Shuffle Errors")) {
          own.put((name.equals("mrscope") ? "" : name + ".") + counter.getName(),
              counter.getValue());
        }
      }
    }
    framework.keySet().removeAll(NOT_PORTABLE);
    return new LinkedHashMap<>(Map.of("counters", framework, "job_counters", own));
  }

  @Override
  public boolean requiresLayout() {
    return false;
  }

  @Override
  public void close() {
    LOG.removeAppender(this);
  }
}
