import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.reduce.MapOutput;
import org.apache.hadoop.mapreduce.task.reduce.MergeManager;
import org.apache.hadoop.mapreduce.task.reduce.MergeManagerImpl;
import org.apache.hadoop.mapreduce.task.reduce.Shuffle;

/**
 * Hadoop's own shuffle, held to one of the schedules that it may take by itself: map outputs come
 * in map order, and a merge ends before the next fetch. Left alone, the order follows a random job
 * id and merges race the fetches, so the counters of a reducer that is short of memory vary.
 */
public class OrderlyShuffle<K, V> extends Shuffle<K, V> {
  /** The local fetcher takes the maps out of a HashSet, so their hash is their order. */
  private static class InMapOrder extends TaskAttemptID {
    InMapOrder(TaskAttemptID attempt) {
      super(attempt.getTaskID(), attempt.getId());
    }

    @Override
    public int hashCode() {
      return getTaskID().getId();
    }
  }

  @Override
  public void init(Context context) {
    @SuppressWarnings("unchecked")
    Map<TaskAttemptID, MapOutputFile> outputs = context.getLocalMapFiles();
    Map<TaskAttemptID, MapOutputFile> before = new HashMap<>(outputs);
    outputs.clear();
    before.forEach((map, file) -> outputs.put(new InMapOrder(map), file));
    super.init(context);
  }

  @Override
  @SuppressWarnings("unchecked")
  protected MergeManager<K, V> createMergeManager(Context task) {
    return new MergeManagerImpl<K, V>(task.getReduceId(), task.getJobConf(), task.getLocalFS(),
        task.getLocalDirAllocator(), task.getReporter(), task.getCodec(), task.getCombinerClass(),
        task.getCombineCollector(), task.getSpilledRecordsCounter(),
        task.getReduceCombineInputCounter(), task.getMergedMapOutputsCounter(), this,
        task.getMergePhase(), task.getMapOutputFile()) {
      @Override
      public MapOutput<K, V> reserve(
          org.apache.hadoop.mapreduce.TaskAttemptID map, long size, int fetcher)
          throws IOException {
        try {
          for (String merger : new String[] {"inMemoryMerger", "onDiskMerger"}) {
            MethodUtils.invokeMethod(FieldUtils.readField(this, merger, true), true, "waitForMerge");
          }
        } catch (ReflectiveOperationException problem) {
          throw new IOException(problem);
        }
        return super.reserve(map, size, fetcher);
      }
    };
  }
}
