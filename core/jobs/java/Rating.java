import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

// One line of ratings: {"movie":"1193","rate":"5","timeStamp":"978300760","uid":"1"}
public record Rating(String movie, double rate, String timeStamp, String uid) {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  // Null for a blank line, and for a bad one, which is counted.
  public static Rating parse(String line, TaskAttemptContext context) {
    if (line.trim().isEmpty()) {
      return null;
    }
    try {
      JsonNode fields = JSON.readTree(line);
      return new Rating(text(fields, "movie"), Double.parseDouble(text(fields, "rate")),
          text(fields, "timeStamp"), text(fields, "uid"));
    } catch (JsonProcessingException | IllegalArgumentException bad) {
      context.getCounter("mrscope", "REJECTED_LINES").increment(1);
      return null;
    }
  }

  // The movie is filled to five digits, so that it sorts as a number.
  public String rowKey() {
    return "0".repeat(Math.max(0, 5 - movie.length())) + movie + "_" + timeStamp;
  }

  private static String text(JsonNode fields, String name) {
    JsonNode field = fields.path(name);
    if (!field.isTextual() && !field.isNumber()) {
      throw new IllegalArgumentException(name);
    }
    return field.asText();
  }
}
