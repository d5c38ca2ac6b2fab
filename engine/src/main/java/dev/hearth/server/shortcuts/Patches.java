package dev.hearth.server.shortcuts;

import dev.hearth.server.jars.EngineAgent;
import java.io.IOException;
import java.lang.instrument.UnmodifiableClassException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javassist.CannotCompileException;
import javassist.ClassPool;
import javassist.CtClass;
import javassist.CtMethod;
import javassist.NotFoundException;
import javassist.expr.ExprEditor;
import javassist.expr.MethodCall;
import javassist.expr.NewExpr;

/**
 * Changes to the methods of Spark's own classes, where Spark has no place to extend it. They take
 * effect together, in the running JVM, or not at all.
 */
final class Patches {
  /** Adds its changes. */
  interface Patch {
    void addTo(Patches patches) throws NotFoundException, CannotCompileException;
  }

  private final ClassPool pool = new ClassPool(true);
  private final Set<CtClass> changed = new LinkedHashSet<>();

  private Patches() {
    pool.importPackage(Patches.class.getPackageName());
    pool.importPackage("org.apache.spark.sql.types");
  }

  static void install(List<Patch> all) throws ReflectiveOperationException {
    Patches patches = new Patches();
    try {
      for (Patch patch : all) {
        patch.addTo(patches);
      }
      Map<Class<?>, byte[]> files = new HashMap<>();
      for (CtClass type : patches.changed) {
        files.put(Class.forName(type.getName()), type.toBytecode());
      }
      EngineAgent.redefine(files);
    } catch (NotFoundException
        | CannotCompileException
        | IOException
        | UnmodifiableClassException e) {
      throw new ReflectiveOperationException(e);
    }
  }

  /** Starts a method with this Java code, in which $0 is its object and $1 its first argument. */
  void prepend(Class<?> type, String method, int arguments, String code)
      throws NotFoundException, CannotCompileException {
    for (CtMethod each : open(type.getName()).getDeclaredMethods(method)) {
      if (each.getParameterTypes().length == arguments) {
        each.insertBefore(code);
        return;
      }
    }
    throw new NotFoundException(type.getName() + "." + method);
  }

  /** Has a method run this code where it calls another, whose object and arguments $0, $1… are. */
  void replaceCall(Class<?> type, String method, String called, String code)
      throws NotFoundException, CannotCompileException {
    open(type.getName())
        .instrument(
            new ExprEditor() {
              @Override
              public void edit(MethodCall call) throws CannotCompileException {
                if (call.where().getName().equals(method) && call.getMethodName().equals(called)) {
                  call.replace(code);
                }
              }
            });
  }

  /** Has a class make objects of a subclass, wherever it makes those of its superclass. */
  void substitute(String type, Class<?> subclass) throws NotFoundException, CannotCompileException {
    open(type)
        .instrument(
            new ExprEditor() {
              @Override
              public void edit(NewExpr made) throws CannotCompileException {
                if (made.getClassName().equals(subclass.getSuperclass().getName())) {
                  made.replace("$_ = new " + subclass.getName() + "($$);");
                }
              }
            });
  }

  private CtClass open(String name) throws NotFoundException {
    CtClass type = pool.get(name);
    changed.add(type);
    return type;
  }
}
