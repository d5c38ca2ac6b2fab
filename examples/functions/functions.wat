;; Two functions for Hearth, in WebAssembly's text format. `mvn package` assembles it.
(module
  (memory (export "memory") 1)

  ;; Buffers live for one call, so they are dealt out in a row, which starts anew when all are back.
  (global $next (mut i32) (i32.const 8))
  (global $live (mut i32) (i32.const 0))

  (func $alloc (export "spark_udf_alloc") (param $length i32) (result i32)
    (local $place i32) (local $short i32)
    (local.set $place (global.get $next))
    (global.set $next (i32.add (local.get $place) (local.get $length)))
    (global.set $live (i32.add (global.get $live) (i32.const 1)))
    (local.set $short
      (i32.sub (i32.add (i32.shr_u (global.get $next) (i32.const 16)) (i32.const 1)) (memory.size)))
    (if (i32.gt_s (local.get $short) (i32.const 0))
      (then (if (i32.lt_s (memory.grow (local.get $short)) (i32.const 0)) (then unreachable))))
    (local.get $place))

  (func (export "spark_udf_dealloc") (param $place i32) (param $length i32)
    (global.set $live (i32.sub (global.get $live) (i32.const 1)))
    (if (i32.eqz (global.get $live)) (then (global.set $next (i32.const 8)))))

  ;; A result has its place in the high half, and its length in the low.
  (func $result (param $place i32) (param $length i32) (result i64)
    (i64.or
      (i64.shl (i64.extend_i32_u (local.get $place)) (i64.const 32))
      (i64.extend_i32_u (local.get $length))))

  ;; fnv1a(string) -> i64: the 64-bit FNV-1a hash of the text's UTF-8 bytes.
  (func (export "fnv1a") (param $at i32) (param $length i32) (result i64)
    (local $end i32) (local $hash i64) (local $out i32)
    (local.set $end (i32.add (local.get $at) (local.get $length)))
    (local.set $at (i32.add (local.get $at) (i32.const 4)))
    (local.set $hash (i64.const 0xcbf29ce484222325))
    (block $done
      (loop $byte
        (br_if $done (i32.ge_u (local.get $at) (local.get $end)))
        (local.set $hash
          (i64.mul
            (i64.xor (local.get $hash) (i64.load8_u (local.get $at)))
            (i64.const 0x100000001b3)))
        (local.set $at (i32.add (local.get $at) (i32.const 1)))
        (br $byte)))
    (local.set $out (call $alloc (i32.const 8)))
    (i64.store (local.get $out) (local.get $hash))
    (call $result (local.get $out) (i32.const 8)))

  ;; gcd(i64, i64) -> i64: the greatest common divisor of two numbers that are not negative.
  (func (export "gcd") (param $at i32) (param $length i32) (result i64)
    (local $a i64) (local $b i64) (local $rest i64) (local $out i32)
    (local.set $a (i64.load (local.get $at)))
    (local.set $b (i64.load offset=8 (local.get $at)))
    (block $done
      (loop $step
        (br_if $done (i64.eqz (local.get $b)))
        (local.set $rest (i64.rem_s (local.get $a) (local.get $b)))
        (local.set $a (local.get $b))
        (local.set $b (local.get $rest))
        (br $step)))
    (local.set $out (call $alloc (i32.const 8)))
    (i64.store (local.get $out) (local.get $a))
    (call $result (local.get $out) (i32.const 8))))
