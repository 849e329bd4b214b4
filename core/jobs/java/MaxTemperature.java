import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Comparator;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;

// Secondary sort: the reducer never looks for the maximum. The temperature is part of the key, so
// the shuffle sorts each year's hottest reading to the front.
public class MaxTemperature {
  public static class ReadingMapper extends Mapper<LongWritable, Text, Reading, Text> {
    private final Reading reading = new Reading();

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      if (line.toString().isBlank()) {
        return;
      }
      String[] cells = line.toString().split(",");
      try {
        reading.year = Integer.parseInt(cells[0].trim());
        reading.station.set(cells[1].trim());
        reading.degrees = Double.parseDouble(cells[2]);
        context.write(reading, new Text(cells[2].trim()));
      } catch (NumberFormatException | ArrayIndexOutOfBoundsException bad) {
        context.getCounter("mrscope", "REJECTED_LINES").increment(1);
      }
    }
  }

  public static class FirstReducer extends Reducer<Reading, Text, IntWritable, Text> {
    @Override
    protected void reduce(Reading first, Iterable<Text> degrees, Context context)
        throws IOException, InterruptedException {
      Text hottest = degrees.iterator().next();
      context.write(new IntWritable(first.year), new Text(first.station + "\t" + hottest));
    }
  }

  public static class Reading implements WritableComparable<Reading> {
    private static final Comparator<Reading> BY_YEAR_THEN_HOTTEST =
        Comparator.<Reading>comparingInt(reading -> reading.year)
            .thenComparingDouble(reading -> -reading.degrees)
            .thenComparing(reading -> reading.station);

    int year;
    double degrees;
    final Text station = new Text();

    @Override
    public int compareTo(Reading other) {
      return BY_YEAR_THEN_HOTTEST.compare(this, other);
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeInt(year);
      out.writeDouble(degrees);
      station.write(out);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      year = in.readInt();
      degrees = in.readDouble();
      station.readFields(in);
    }
  }

  public static class YearPartitioner extends Partitioner<Reading, Text> {
    @Override
    public int getPartition(Reading reading, Text degrees, int reducers) {
      return (reading.year & Integer.MAX_VALUE) % reducers;
    }
  }

  public static class SameYear extends WritableComparator {
    public SameYear() {
      super(Reading.class, true);
    }

    @Override
    @SuppressWarnings("rawtypes")
    public int compare(WritableComparable a, WritableComparable b) {
      return Integer.compare(((Reading) a).year, ((Reading) b).year);
    }
  }

  public static void configure(Job job) {
    job.setMapperClass(ReadingMapper.class);
    job.setMapOutputKeyClass(Reading.class);
    job.setMapOutputValueClass(Text.class);
    job.setPartitionerClass(YearPartitioner.class);
    job.setGroupingComparatorClass(SameYear.class);
    job.setReducerClass(FirstReducer.class);
  }
}
