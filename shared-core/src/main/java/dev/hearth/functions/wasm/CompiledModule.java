package dev.hearth.functions.wasm;

import com.dylibso.chicory.compiler.InterpreterFallback;
import com.dylibso.chicory.compiler.MachineFactoryCompiler;
import com.dylibso.chicory.runtime.ByteArrayMemory;
import com.dylibso.chicory.runtime.Instance;
import com.dylibso.chicory.runtime.Machine;
import com.dylibso.chicory.runtime.TableInstance;
import com.dylibso.chicory.wasm.Parser;
import com.dylibso.chicory.wasm.WasmModule;
import com.dylibso.chicory.wasm.types.Export;
import com.dylibso.chicory.wasm.types.ExternalType;
import com.dylibso.chicory.wasm.types.FunctionType;
import com.dylibso.chicory.wasm.types.Import;
import com.dylibso.chicory.wasm.types.MemoryLimits;
import com.dylibso.chicory.wasm.types.MemorySection;
import com.dylibso.chicory.wasm.types.Table;
import com.dylibso.chicory.wasm.types.TableLimits;
import com.dylibso.chicory.wasm.types.ValType;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A module that keeps the calling convention and the limits, as JVM bytecode. Thread-safe. */
public final class CompiledModule {
  static final int MAX_MEMORY_BYTES = 128 << 20;
  static final String MEMORY_LIMIT = "the memory limit of 128 MiB";
  static final int MAX_PAGES = MAX_MEMORY_BYTES >> 16;
  static final String ALLOC = "spark_udf_alloc";
  static final String DEALLOC = "spark_udf_dealloc";

  private static final int MAX_TABLES = 8;
  private static final int MAX_TABLE_ENTRIES = 250_000;
  private static final List<ValType> BUFFER = List.of(ValType.I32, ValType.I32);

  private final WasmModule module;
  private final Function<Instance, Machine> machines;

  private CompiledModule(WasmModule module) {
    this.module = module;
    // The fallback is only for a function that is too large for one JVM method.
    this.machines =
        MachineFactoryCompiler.builder(module)
            .withInterpreterFallback(InterpreterFallback.SILENT)
            .compile();
  }

  /** Checks and compiles a module with this function in it. None of its code is run. */
  public static CompiledModule of(byte[] bytes, String export) {
    try {
      WasmModule module = Parser.parse(bytes);
      requireNoImports(module);
      requireBounded(module);
      requireFunction(module, ALLOC, List.of(ValType.I32), List.of(ValType.I32));
      requireFunction(module, DEALLOC, BUFFER, List.of());
      requireFunction(module, export, BUFFER, List.of(ValType.I64));
      return new CompiledModule(module);
    } catch (WasmFailure e) {
      throw e;
    } catch (RuntimeException e) {
      throw new WasmFailure(
          "It is not a binary WebAssembly module that can be run here (" + e.getMessage() + ").");
    }
  }

  private static void requireNoImports(WasmModule module) {
    if (module.importSection().importCount() > 0) {
      Import first = module.importSection().getImport(0);
      throw new WasmFailure(
          "It imports %s.%s, and may import nothing. Build it without WASI, as for wasm32-unknown-unknown."
              .formatted(first.module(), first.name()));
    }
  }

  private static void requireBounded(WasmModule module) {
    MemorySection memories =
        module
            .memorySection()
            .filter(section -> section.memoryCount() == 1)
            .filter(section -> !section.getMemory(0).limits().shared())
            .filter(section -> exports(module, ExternalType.MEMORY).anyMatch(named("memory")))
            .orElseThrow(
                () -> new WasmFailure("It must have one unshared memory, exported as memory."));
    if (memories.getMemory(0).limits().initialPages() > MAX_PAGES) {
      throw new WasmFailure("It starts with more than " + MEMORY_LIMIT + ".");
    }
    int tables = module.tableSection().tableCount();
    if (tables > MAX_TABLES
        || IntStream.range(0, tables)
            .anyMatch(i -> module.tableSection().getTable(i).limits().min() > MAX_TABLE_ENTRIES)) {
      throw new WasmFailure(
          "It may have at most %d tables of %d entries.".formatted(MAX_TABLES, MAX_TABLE_ENTRIES));
    }
    if (module.tagSection().isPresent()
        || IntStream.range(0, module.typeSection().subTypeCount())
            .anyMatch(i -> module.typeSection().getSubType(i).compType().funcType() == null)) {
      throw new WasmFailure(
          "It uses exceptions or garbage-collected types, which the memory limit cannot cover.");
    }
  }

  private static void requireFunction(
      WasmModule module, String name, List<ValType> takes, List<ValType> gives) {
    Export export =
        exports(module, ExternalType.FUNCTION)
            .filter(named(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new WasmFailure(
                        "It exports no function %s. It has %s."
                            .formatted(
                                name,
                                exports(module, ExternalType.FUNCTION)
                                    .map(Export::name)
                                    .limit(20)
                                    .toList())));
    FunctionType type =
        module.functionSection().getFunctionType(export.index(), module.typeSection());
    FunctionType wanted = FunctionType.of(takes, gives);
    if (!type.equals(wanted)) {
      throw new WasmFailure(
          "Its function %s is %s, but the calling convention needs %s."
              .formatted(name, type, wanted));
    }
  }

  private static Predicate<Export> named(String name) {
    return export -> export.name().equals(name);
  }

  private static Stream<Export> exports(WasmModule module, ExternalType type) {
    return IntStream.range(0, module.exportSection().exportCount())
        .mapToObj(module.exportSection()::getExport)
        .filter(export -> export.exportType() == type);
  }

  int functionIndex(String name) {
    return exports(module, ExternalType.FUNCTION)
        .filter(named(name))
        .findFirst()
        .orElseThrow()
        .index();
  }

  /** A new instance, whose memory and tables cannot grow past the limits. */
  Instance instantiate() {
    return Instance.builder(module)
        .withMachineFactory(machines)
        .withStart(false)
        .withMemoryFactory(
            asked ->
                new ByteArrayMemory(
                    new MemoryLimits(
                        asked.initialPages(), Math.min(asked.maximumPages(), MAX_PAGES))))
        .withTableFactory(
            (asked, filling) -> {
              long most = Math.min(asked.limits().max(), MAX_TABLE_ENTRIES);
              TableLimits limits = new TableLimits(asked.limits().min(), most);
              return new TableInstance(new Table(asked.elementType(), limits), filling);
            })
        .build();
  }
}
