import java.io.IOException;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Reducer;

// A sum of sums is the same sum, so this can be its own combiner.
public class SumReducer extends Reducer<Text, IntWritable, Text, IntWritable> {
  private final IntWritable total = new IntWritable();

  @Override
  protected void reduce(Text key, Iterable<IntWritable> counts, Context context)
      throws IOException, InterruptedException {
    int sum = 0;
    for (IntWritable count : counts) {
      sum += count.get();
    }
    total.set(sum);
    context.write(key, total);
  }
}
