package dev.hearth.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobOutputTest {
  private final List<String> lines = new ArrayList<>();

  private JobResult read(String text) {
    JobOutput output = new JobOutput(List.of("hunter22"), lines::add);
    output.read(new ByteArrayInputStream(text.getBytes(UTF_8)));
    return output.result(0);
  }

  @Test
  void everyKindOfLineEndGivesOneLine() {
    assertThat(read("a\r\nb\rKöln\n\nlast").truncated()).isFalse();
    assertThat(lines).containsExactly("a", "b", "Köln", "", "last");
  }

  @Test
  void secretsAreHiddenByValueAndByShapeEvenAtACut() {
    read("is hunter22\npassword=other\n" + "x".repeat(JobOutput.MAX_LINE - 4) + "hunter22 and on");
    assertThat(lines).startsWith("is ***", "password=***");
    assertThat(lines.get(2)).doesNotContain("hunt").endsWith("(line cut)");
  }

  @Test
  void allLinesAreReportedAndOnlyTheEndIsKept() {
    JobResult result = read("line\n".repeat(50_000) + "y".repeat(1_000_000) + "\nthe end\n");
    assertThat(lines).hasSize(50_002);
    assertThat(result.truncated()).isTrue();
    assertThat(result.output()).hasSizeLessThan(JobOutput.MAX_TAIL).endsWith("\nthe end");
  }
}
