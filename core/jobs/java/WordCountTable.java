import java.io.IOException;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

public class WordCountTable {
  public static class CountPutReducer extends PutReducer<IntWritable> {
    private static final byte[] CONTENT = Bytes.toBytes("content");

    @Override
    protected void reduce(Text word, Iterable<IntWritable> counts, Context context)
        throws IOException {
      long sum = 0;
      for (IntWritable count : counts) {
        sum += count.get();
      }
      table.mutate(new Put(word.copyBytes())
          .addColumn(CONTENT, Bytes.toBytes("word"), word.copyBytes())
          .addColumn(CONTENT, Bytes.toBytes("count"), Bytes.toBytes(Long.toString(sum))));
    }
  }

  public static void configure(Job job) {
    job.setMapperClass(WordCountLower.LowerCaseMapper.class);
    job.setMapOutputKeyClass(Text.class);
    job.setMapOutputValueClass(IntWritable.class);
    job.setReducerClass(CountPutReducer.class);
    job.setOutputFormatClass(NullOutputFormat.class);
  }
}
