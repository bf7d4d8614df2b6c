// Checks each statement of the given files with Hive's own parser, and prints "ok" and its tree, or "error".
import java.nio.file.*;
import java.util.regex.*;
import org.apache.hadoop.hive.ql.parse.*;

class Parse {
  // A statement runs to the next semicolon outside quotes and comments.
  static final Pattern STATEMENT = Pattern.compile(
      "(?s)(?:'(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\"|`[^`]*`|--[^\\n]*|[^;])++");

  public static void main(String[] files) throws Exception {
    var conf = new org.apache.hadoop.hive.conf.HiveConf();
    conf.set("_hive.hdfs.session.path", "unused");
    conf.set("_hive.local.session.path", "unused");
    System.setErr(new java.io.PrintStream(java.io.OutputStream.nullOutputStream())); // ANTLR stack traces
    int exitCode = 0;
    for (String file : files) {
      for (Matcher matcher = STATEMENT.matcher(Files.readString(Path.of(file))); matcher.find(); ) {
        if (matcher.group().replaceAll("--.*", "").isBlank()) continue;
        try {
          var context = new org.apache.hadoop.hive.ql.Context(conf, "parse");
          System.out.println("ok " + new ParseDriver().parse(matcher.group(), context).toStringTree());
        } catch (Exception e) {
          System.out.println("error " + file + ": " + e.getMessage());
          exitCode = 1;
        }
      }
    }
    System.exit(exitCode);
  }
}
