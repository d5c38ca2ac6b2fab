package dev.hearth.operation;

import java.util.List;
import java.util.Optional;

/** Every operation, in the order in which front ends list them. */
public final class Operations {
  private static final List<Operation<?>> ALL =
      List.of(
          QueryOperation.OPERATION,
          ExecuteOperation.OPERATION,
          CatalogOperation.OPERATION,
          SchemaOperation.OPERATION,
          SessionOperation.OPERATION,
          ProfileOperation.OPERATION.recorded(),
          ExplainOperation.OPERATION.recorded(),
          ReadOperation.OPERATION.recorded(),
          WriteOperation.OPERATION.recorded(),
          ModelsOperation.OPERATION.recorded(),
          FormatOperations.PARSE,
          FormatOperations.BUILD,
          RulesOperation.OPERATION.recorded(),
          FunctionOperation.OPERATION.recorded(),
          SubmitOperation.OPERATION.recorded());

  private Operations() {}

  public static List<Operation<?>> all() {
    return ALL;
  }

  public static Optional<Operation<?>> named(String name) {
    return ALL.stream().filter(operation -> operation.name().equals(name)).findFirst();
  }
}
