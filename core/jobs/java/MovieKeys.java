import java.io.IOException;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;

// A count above 1 is a collision: loaded naively, those ratings would overwrite each other.
public class MovieKeys {
  public static class RowKeyMapper extends Mapper<LongWritable, Text, Text, IntWritable> {
    private final IntWritable one = new IntWritable(1);

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      Rating rating = Rating.parse(line.toString(), context);
      if (rating != null) {
        context.write(new Text(rating.rowKey()), one);
      }
    }
  }

  public static void configure(Job job) {
    job.setMapperClass(RowKeyMapper.class);
    job.setCombinerClass(SumReducer.class);
    job.setReducerClass(SumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
  }
}
