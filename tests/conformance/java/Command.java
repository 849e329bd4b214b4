import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** Takes words, and gives something that can be written as JSON. */
interface Command {
  ObjectMapper JSON = new ObjectMapper();

  Object run(List<String> words) throws Exception;

  /**
   * Runs each line of stdin, a JSON list of words, and answers with a line of JSON. One JVM so
   * serves many cases. It returns when stdin ends, as it does however the suite was ended.
   */
  default void serve() throws Exception {
    PrintStream answers = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    System.setOut(System.err);
    BufferedReader requests =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = requests.readLine()) != null; ) {
      Object answer;
      try {
        answer = Map.of("result", run(List.of(JSON.readValue(line, String[].class))));
      } catch (Exception | LinkageError problem) {
        problem.printStackTrace();
        answer = Map.of("error", problem.toString());
      }
      answers.println(JSON.writeValueAsString(answer));
    }
  }
}
