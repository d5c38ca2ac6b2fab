package dev.hearth.functions;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.V17;

import dev.hearth.config.Digest;
import dev.hearth.config.FunctionEntry;
import dev.hearth.error.InputException;
import dev.hearth.functions.wasm.CompiledModule;
import dev.hearth.functions.wasm.WasmFailure;
import dev.hearth.functions.wasm.WasmFunction;
import dev.hearth.functions.wasm.WasmType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * A WebAssembly function as a jar with one Java UDF in it. The class is named for its content, so a
 * changed module is a new class, and can take the old one's place in a running session.
 */
final class WasmJar {
  private static final int MAX_MODULE_BYTES = 32 << 20;
  private static final int MAX_ARGUMENTS = 22;
  private static final String OBJECT = Type.getDescriptor(Object.class);
  private static final Type BASE = Type.getType(WasmFunction.class);

  private final String export;
  private final List<WasmType> arguments;
  private final WasmType returns;
  private final byte[] module;
  private final String simpleName;

  private WasmJar(FunctionEntry function, byte[] module) {
    this.export = Objects.requireNonNullElse(function.export(), function.name());
    this.arguments = function.arguments().stream().map(WasmType::parse).toList();
    this.returns = WasmType.parse(function.returns());
    this.module = module;
    String identity = Digest.of(export + arguments + returns + Digest.ofBytes(module));
    this.simpleName = "Wasm_" + identity.substring(0, 16);
  }

  /** Reads the module, and refuses it here if it could not run on the executors. */
  static WasmJar of(FunctionEntry function) {
    Path path = requireNonNull(function.module());
    String refusal = "Cannot register " + function.name() + " from " + path + ". ";
    try (InputStream in = Files.newInputStream(path)) {
      WasmJar jar = new WasmJar(function, in.readNBytes(MAX_MODULE_BYTES + 1));
      if (jar.module.length > MAX_MODULE_BYTES) {
        throw new InputException(refusal + "It is larger than the limit of 32 MiB.");
      }
      if (jar.arguments.size() > MAX_ARGUMENTS) {
        throw new InputException(refusal + "Spark allows at most 22 arguments.");
      }
      CompiledModule unused = CompiledModule.of(jar.module, jar.export);
      return jar;
    } catch (WasmFailure e) {
      throw new InputException(refusal + e.getMessage(), e);
    } catch (IOException e) {
      throw new InputException(refusal + "It cannot be read (" + e + ").", e);
    }
  }

  String simpleName() {
    return simpleName;
  }

  String className() {
    return WasmFunction.class.getPackageName() + "." + simpleName;
  }

  String sqlType() {
    return returns.sql();
  }

  byte[] bytes() {
    String path = className().replace('.', '/');
    return Jars.pack(Map.of(path + ".class", udfClass(path), path + ".wasm", module));
  }

  /** Spark takes the number of arguments from the class's generic signature. */
  private byte[] udfClass(String path) {
    String udf = "org/apache/spark/sql/api/java/UDF" + arguments.size();
    String signature =
        BASE.getDescriptor() + "L" + udf + "<" + OBJECT.repeat(arguments.size() + 1) + ">;";
    ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.visit(
        V17, ACC_PUBLIC | ACC_FINAL, path, signature, BASE.getInternalName(), new String[] {udf});

    GeneratorAdapter constructor = method(type, Method.getMethod("void <init>()"));
    constructor.push(export);
    constructor.push(arguments.stream().map(WasmType::toString).collect(joining(" ")));
    constructor.push(returns.toString());
    constructor.invokeConstructor(BASE, Method.getMethod("void <init>(String, String, String)"));
    constructor.returnValue();
    constructor.endMethod();

    GeneratorAdapter call =
        method(type, new Method("call", "(" + OBJECT.repeat(arguments.size()) + ")" + OBJECT));
    call.loadArgArray();
    call.invokeVirtual(BASE, Method.getMethod("Object apply(Object[])"));
    call.returnValue();
    call.endMethod();
    return type.toByteArray();
  }

  /** A public method that begins by loading {@code this}. */
  private static GeneratorAdapter method(ClassWriter type, Method method) {
    GeneratorAdapter code = new GeneratorAdapter(ACC_PUBLIC, method, null, null, type);
    code.loadThis();
    return code;
  }
}
