package dev.hearth.cli;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    description = "Print the completion script for bash and zsh.",
    footerHeading = "%nExamples:%n",
    footer = {"  source <(hearth completion)", "  hearth completion > ~/.hearth-completion.sh"})
final class CompletionCommand implements Runnable {
  /** The script's lists of values. picocli spells an enum's as Java does, in capitals. */
  private static final Pattern VALUES = Pattern.compile("(?<=_(?:option|param)_args=)\\(.*\\)");

  @Spec CommandSpec spec;

  @Override
  public void run() {
    String script =
        VALUES
            .matcher(AutoComplete.bash("hearth", Main.commandLine()))
            .replaceAll(
                values -> Matcher.quoteReplacement(values.group().toLowerCase(Locale.ROOT)));
    spec.commandLine().getOut().println(script);
  }
}
