import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.tool.BulkLoadHFilesTool;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.zookeeper.MiniZooKeeperCluster;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.util.ToolRunner;

/**
 * HBase in standalone mode, in the current folder: ZooKeeper, a master and a region server. A
 * command's first word says what to do, and its second names the table. Rows and values are written
 * as the HBase shell shows them.
 */
public class RealHBase implements Command {
  private static final Map<String, Consumer<Job>> TWINS =
      Map.of("wordcount-table", WordCountTable::configure, "movie-load", MovieLoad::configure);

  private final Configuration conf = HBaseConfiguration.create(Driver.configuration());
  private Connection hbase;

  public static void main(String[] unused) {
    int status = 1;
    try {
      RealHBase server = new RealHBase();
      server.start();
      server.serve();
      status = 0;
    } catch (Throwable problem) {
      problem.printStackTrace();
    }
    Runtime.getRuntime().halt(status); // nothing that it holds is wanted afterwards
  }

  private void start() throws Exception {
    conf.set("hbase.rootdir", new File("hbase").getAbsoluteFile().toURI().toString());
    conf.set("hbase.fs.tmp.dir", new File("staging").getAbsolutePath());
    conf.set("hbase.wal.provider", "filesystem");
    conf.setBoolean("hbase.unsafe.stream.capability.enforce", false);
    conf.setBoolean("hbase.hstore.bulkload.verify", true);
    conf.setInt("hbase.master.info.port", -1);
    conf.setInt("hbase.regionserver.info.port", -1);
    conf.setBoolean("hbase.localcluster.assign.random.ports", true);
    for (String host : List.of("hbase.master.hostname", "hbase.unsafe.regionserver.hostname",
        "hbase.zookeeper.quorum")) {
      conf.set(host, "localhost");
    }
    int port = new MiniZooKeeperCluster(conf).startup(new File("zookeeper"));
    conf.setInt("hbase.zookeeper.property.clientPort", port);
    new LocalHBaseCluster(conf).startup();
    hbase = ConnectionFactory.createConnection(conf);
  }

  @Override
  public Object run(List<String> words) throws Exception {
    TableName name = TableName.valueOf(words.get(1));
    List<String> rest = words.subList(2, words.size());
    try (Admin admin = hbase.getAdmin(); Table table = hbase.getTable(name)) {
      switch (words.get(0)) {
        case "create" -> create(admin, name, rest);
        case "run" -> runTwin(name, rest);
        case "flush" -> admin.flush(name);
        case "delete" -> table.delete(deletion(rest));
        case "bulkload" -> {
          // What `hbase completebulkload FOLDER TABLE` starts.
          String[] arguments = {rest.get(0), name.getNameAsString()};
          return ToolRunner.run(conf, new BulkLoadHFilesTool(conf), arguments);
        }
        case "regions" -> {
          return admin.getRegions(name).size();
        }
        case "scan" -> {
          Scan scan = new Scan().readAllVersions();
          if (!rest.isEmpty()) {
            scan.withStartRow(Bytes.toBytesBinary(rest.get(0)))
                .withStopRow(Bytes.toBytesBinary(rest.get(1)));
          }
          return cellsOf(table.getScanner(scan));
        }
        case "get" -> {
          return cellsOf(List.of(table.get(
              rest.stream().map(row -> new Get(Bytes.toBytesBinary(row))).toList())));
        }
        default -> throw new IllegalArgumentException(words.get(0));
      }
    }
    return true;
  }

  /** FAMILY, then any of its attributes as NAME=VALUE and any split keys. */
  private static void create(Admin admin, TableName name, List<String> words) throws Exception {
    var family = ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(words.get(0)));
    List<byte[]> splitKeys = new ArrayList<>();
    for (String word : words.subList(1, words.size())) {
      if (word.contains("=")) {
        family.setValue(word.split("=")[0], word.split("=")[1]);
      } else {
        splitKeys.add(Bytes.toBytesBinary(word));
      }
    }
    var table = TableDescriptorBuilder.newBuilder(name).setColumnFamily(family.build())
        .setCompactionEnabled(false).setValue("hfile.index.block.max.size", "1024").build();
    if (splitKeys.isEmpty()) {
      admin.createTable(table);
    } else {
      admin.createTable(table, splitKeys.toArray(byte[][]::new));
    }
  }

  /** JOB IN. */
  private void runTwin(TableName name, List<String> words) throws Exception {
    Job job = Job.getInstance(conf);
    TWINS.get(words.get(0)).accept(job);
    job.getConfiguration().set("hbase.mapred.outputtable", name.getNameAsString());
    FileInputFormat.setInputPaths(job, new Path(words.get(1)));
    Driver.finish(job);
  }

  /** ROW, or ROW FAMILY QUALIFIER. */
  private static Delete deletion(List<String> words) {
    Delete delete = new Delete(Bytes.toBytesBinary(words.get(0)));
    return words.size() == 1
        ? delete : delete.addColumns(Bytes.toBytes(words.get(1)), Bytes.toBytes(words.get(2)));
  }

  /** In the shape of `mrscope table scan --format jsonl`. */
  private static List<Object> cellsOf(Iterable<Result> rows) {
    List<Object> cells = new ArrayList<>();
    for (Result row : rows) {
      for (Cell cell : row.rawCells()) {
        cells.add(Map.of(
            "row", Bytes.toStringBinary(CellUtil.cloneRow(cell)),
            "column", Bytes.toStringBinary(CellUtil.cloneFamily(cell)) + ":"
                + Bytes.toStringBinary(CellUtil.cloneQualifier(cell)),
            "timestamp", cell.getTimestamp(),
            "value", Bytes.toStringBinary(CellUtil.cloneValue(cell))));
      }
    }
    return cells;
  }
}
