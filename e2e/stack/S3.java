// Trino's Hadoop file system for Spark. SeaweedFS answers HEAD on "prefix/" with an empty object,
// which the base class reports as a file.
import org.apache.hadoop.fs.*;

public class S3 extends io.trino.hdfs.s3.TrinoS3FileSystem {
  @Override public FileStatus getFileStatus(Path path) throws java.io.IOException {
    FileStatus status = super.getFileStatus(path);
    return status.getLen() > 0 ? status : new FileStatus(0, true, 1, 0, 0, status.getPath());
  }
}
