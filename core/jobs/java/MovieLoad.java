import java.io.IOException;
import java.util.TreeMap;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

// One row for each rating. Two users can rate one movie in the same second, and then share a row
// key. The usual reducer writes the first and loses the rest; this one numbers the later ones.
public class MovieLoad {
  public static class RatingMapper extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      Rating rating = Rating.parse(line.toString(), context);
      if (rating != null) {
        // Values reach a reducer in no useful order, so each says where in the input it stood.
        FileSplit split = (FileSplit) context.getInputSplit();
        String placed = String.format("%s %019d\n%s", split.getPath(), offset.get(), line);
        context.write(new Text(rating.rowKey()), new Text(placed));
      }
    }
  }

  public static class RatingReducer extends PutReducer<Text> {
    private static final byte[] CF = Bytes.toBytes("cf");

    @Override
    protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException {
      TreeMap<String, Rating> byPlace = new TreeMap<>();
      for (Text value : values) {
        String[] placeAndLine = value.toString().split("\n");
        byPlace.put(placeAndLine[0], Rating.parse(placeAndLine[1], context));
      }
      int number = 0;
      for (Rating rating : byPlace.values()) {
        String row = ++number == 1 ? key.toString() : String.format("%s#%06d", key, number);
        table.mutate(new Put(Bytes.toBytes(row))
            .addColumn(CF, Bytes.toBytes("Uid"), Bytes.toBytes(rating.uid()))
            .addColumn(CF, Bytes.toBytes("movie"), Bytes.toBytes(rating.movie()))
            .addColumn(CF, Bytes.toBytes("rate"), Bytes.toBytes(rating.rate()))
            .addColumn(CF, Bytes.toBytes("timeStamp"), Bytes.toBytes(rating.timeStamp())));
      }
    }
  }

  public static void configure(Job job) {
    job.setMapperClass(RatingMapper.class);
    job.setMapOutputKeyClass(Text.class);
    job.setMapOutputValueClass(Text.class);
    job.setReducerClass(RatingReducer.class);
    job.setOutputFormatClass(NullOutputFormat.class);
  }
}
