import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.partition.TotalOrderPartitioner;

// Neither function sorts: the shuffle does. Hash partitions would each be sorted on their own;
// ranges make every key of one part file smaller than every key of the next.
public class TotalSort {
  public static class LineMapper extends Mapper<LongWritable, Text, Text, NullWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(line, NullWritable.get());
    }
  }

  public static void configure(Job job) {
    job.setMapperClass(LineMapper.class);
    // It reads the ranges' boundaries from the file in mapreduce.totalorderpartitioner.path.
    job.setPartitionerClass(TotalOrderPartitioner.class);
    // Reducer itself passes every record on.
    job.setReducerClass(Reducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(NullWritable.class);
  }
}
