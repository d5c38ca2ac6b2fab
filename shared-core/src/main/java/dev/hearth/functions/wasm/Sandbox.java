package dev.hearth.functions.wasm;

import com.dylibso.chicory.runtime.Instance;
import com.dylibso.chicory.runtime.Machine;
import com.dylibso.chicory.runtime.Memory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One instance of a module, for the thread that made it, and the calls of one function in it. */
final class Sandbox {
  private final Thread owner = Thread.currentThread();
  private final ArgumentWriter writer = new ArgumentWriter();
  private final WasmType[] arguments;
  private final WasmType returns;
  private final Machine machine;
  private final Memory memory;
  private final int alloc;
  private final int dealloc;
  private final int function;

  Sandbox(CompiledModule module, String export, List<WasmType> arguments, WasmType returns) {
    this.arguments = arguments.toArray(WasmType[]::new);
    this.returns = returns;
    Instance instance = module.instantiate();
    machine = instance.getMachine();
    memory = instance.memory();
    alloc = module.functionIndex(CompiledModule.ALLOC);
    dealloc = module.functionIndex(CompiledModule.DEALLOC);
    function = module.functionIndex(export);
  }

  boolean isThisThreads() {
    return owner == Thread.currentThread();
  }

  /** As in SQL, a null gives null, unless its argument is an option. */
  @Nullable Object call(@Nullable Object[] values) {
    writer.clear();
    for (int i = 0; i < values.length; i++) {
      if (values[i] == null && arguments[i].kind() != WasmType.Kind.OPTION) {
        return null;
      }
      writer.write(arguments[i], values[i]);
    }
    int length = writer.length();
    int given = (int) machine.call(alloc, new long[] {length})[0];
    memory.write(given, writer.bytes(), 0, length);
    long result = machine.call(function, new long[] {given, length})[0];
    int place = (int) (result >>> 32);
    byte[] bytes = memory.readBytes(place, (int) result);
    machine.call(dealloc, new long[] {given, length});
    machine.call(dealloc, new long[] {place, bytes.length});
    return ResultReader.read(returns, bytes);
  }
}
