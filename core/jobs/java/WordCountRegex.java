import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;

public class WordCountRegex {
  public static class RegexMapper extends Mapper<LongWritable, Text, Text, IntWritable> {
    private static final Pattern WORD = Pattern.compile("\\w+");
    private final Text word = new Text();
    private final IntWritable one = new IntWritable(1);

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      Matcher words = WORD.matcher(line.toString());
      while (words.find()) {
        word.set(words.group());
        context.write(word, one);
      }
    }
  }

  public static void configure(Job job) {
    job.setMapperClass(RegexMapper.class);
    job.setCombinerClass(SumReducer.class);
    job.setReducerClass(SumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
  }
}
