import java.io.IOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Reducer;

// Sends Puts straight to a table, as HBase's TableReducer and TableOutputFormat do together.
public class PutReducer<V> extends Reducer<Text, V, NullWritable, NullWritable> {
  private Connection hbase;
  protected BufferedMutator table;

  @Override
  protected void setup(Context context) throws IOException {
    hbase = ConnectionFactory.createConnection(context.getConfiguration());
    String name = context.getConfiguration().get("hbase.mapred.outputtable");
    table = hbase.getBufferedMutator(TableName.valueOf(name));
  }

  @Override
  protected void cleanup(Context context) throws IOException {
    table.close();
    hbase.close();
  }
}
