import java.io.File;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;

/**
 * HDFS, YARN and a history server, with two worker nodes, in the current folder. Tasks run in JVMs
 * of their own, as on any cluster. Its one command, FILE NAME=VALUE..., starts it with those
 * properties and writes the configuration that a client needs.
 */
public class MiniCluster implements Command {
  private static final int WORKERS = 2;

  private MiniMRYarnCluster yarn;

  public static void main(String[] unused) throws Exception {
    MiniCluster cluster = new MiniCluster();
    try {
      cluster.serve();
      if (cluster.yarn != null) {
        cluster.yarn.stop(); // which ends any container that still runs
      }
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  @Override
  public Object run(List<String> words) throws Exception {
    Configuration conf = new Configuration();
    for (String property : words.subList(1, words.size())) {
      conf.set(property.split("=", 2)[0], property.split("=", 2)[1]);
    }
    MiniDFSCluster hdfs = new MiniDFSCluster.Builder(conf, new File("hdfs").getAbsoluteFile())
        .numDataNodes(WORKERS).build();
    hdfs.waitActive();
    conf.set("fs.defaultFS", hdfs.getURI().toString());

    yarn = new MiniMRYarnCluster("yarn", WORKERS);
    yarn.init(conf);
    yarn.start();
    if (!yarn.waitForNodeManagersToConnect(60_000)) {
      throw new IllegalStateException("the worker nodes did not join");
    }
    try (OutputStream file = new FileOutputStream(words.get(0))) {
      yarn.getConfig().writeXml(file);
    }
    return yarn.getResourceManager().getRMContext().getRMNodes().size();
  }
}
