# Languages that need no more than this entry, and that the judge does not need. docs/languages.md explains each key.
rust:
  name: Rust
  fallback: true
  extensions: [.rs]
  compiler: rustc
  standard: "2021"
  flags: [-O, --cfg, ONLINE_JUDGE]
  compile: ["{compiler}", "--edition={standard}", "{flags}", --crate-type=bin, --crate-name=program,
            -Cstrip=debuginfo, -o, "{program}", "{main}"]
  run: ["{program}"]
  out_of_memory: [memory allocation of]
  install: sudo apt install rustc
  probe: fn main() { println!("ok"); }

go:
  name: Go
  fallback: true
  extensions: [.go]
  compiler: go
  version: [version]
  compile: ["{compiler}", build, -p=1, -ldflags=-w, "{flags}", -o, "{program}", "{sources}"]
  run: ["{program}"]
  environment: {GO111MODULE: "off", GOTOOLCHAIN: local, CGO_ENABLED: "0", GOMAXPROCS: "1"}
  readable: [/usr/share/go-*, /usr/local/go]
  out_of_memory: ["runtime: out of memory", "runtime: cannot allocate memory"]
  install: sudo apt install golang-go
  probe: |
    package main
    import "fmt"
    func main() { fmt.Println("ok") }

javascript:
  name: JavaScript
  fallback: true
  extensions: [.js, .mjs, .cjs]
  compiler: node
  compile: ["{compiler}", --check, "{main}"]
  run: ["{compiler}", "--max-old-space-size={memory_mib}", --stack-size=65500, --v8-pool-size=1, "{flags}",
        "{folder}/{main}"]
  extra_memory: 64
  readable: [/usr/share/nodejs]
  environment: {OPENSSL_CONF: /dev/null}
  out_of_memory: [heap out of memory, Array buffer allocation failed]
  install: sudo apt install nodejs
  probe: console.log("ok");

csharp:
  name: "C#"
  fallback: true
  extensions: [.cs]
  compiler: mcs
  flags: [-optimize+, "-define:ONLINE_JUDGE", "-r:System.Numerics"]
  compile: ["{compiler}", "-codepage:utf8", "{flags}", "-out:{program}", "{sources}"]
  run: [mono, "{program}"]
  extra_memory: 32
  readable: [/etc/mono]
  environment: {MONO_DISABLE_SHARED_AREA: "1", MONO_DEBUG: no-gdb-backtrace}
  out_of_memory: [System.OutOfMemoryException]
  install: sudo apt install mono-mcs libmono-system-numerics4.0-cil
  probe: |
    class Probe { static void Main() { System.Console.WriteLine("ok"); } }

kotlin:
  name: Kotlin
  fallback: true
  extensions: [.kt]
  compiler: kotlinc
  version: [-version]
  compile: ["{compiler}", -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, -J-XX:-UsePerfData, -J-XX:-PrintWarnings,
            -J-Xmx1g, "{flags}", -include-runtime, -d, program.jar, "{sources}"]
  run: [java, -XX:+UseSerialGC, -XX:NewRatio=15, -XX:-UsePerfData, "-Xmx{memory_mib}m", "-Xss{stack_mib}m",
        -Xrs, -XX:+DisableAttachMechanism, -Djava.io.tmpdir=/box/work,
        -Dfile.encoding=UTF-8, -DONLINE_JUDGE=true, -jar, "{folder}/program.jar"]
  extra_memory: 96
  readable: [/etc/java*, /usr/share/kotlin, /usr/share/java, /usr/share/maven-repo]
  out_of_memory: [java.lang.OutOfMemoryError, java.lang.StackOverflowError]
  install: sudo apt install kotlin
  probe: fun main() = println("ok")

haskell:
  name: Haskell
  fallback: true
  extensions: [.hs]
  compiler: ghc
  flags: [-O2]
  compile: ["{compiler}", -v0, "{flags}", -optl-s, -o, "{program}", "{main}"]
  run: ["{program}"]
  readable: [/var/lib/ghc]
  out_of_memory: [": out of memory", ": Heap exhausted"]
  install: sudo apt install ghc
  probe: main = putStrLn "ok"

ocaml:
  name: OCaml
  fallback: true
  extensions: [.ml]
  compiler: ocamlopt
  version: [-version]
  flags: [-O3, -w, -24]
  compile: ["{compiler}", "{flags}", -I, +str, str.cmxa, -o, "{program}", "{sources}"]
  run: ["{program}"]
  out_of_memory: [Out_of_memory, "Fatal error: out of memory", Out of memory]
  install: sudo apt install ocaml
  probe: let () = print_endline "ok"

pascal:
  name: Pascal
  fallback: true
  extensions: [.pas, .pp]
  compiler: fpc
  version: [-iV]
  flags: [-O2, -dONLINE_JUDGE]
  compile: ["{compiler}", -l-, -v0e, "{flags}", "-o{program}", "{main}"]
  run: ["{program}"]
  readable: [/etc/fpc*.cfg]
  out_of_memory: [Runtime error 203, EOutOfMemory]
  install: sudo apt install fp-compiler
  probe: begin writeln('ok') end.

ruby:
  name: Ruby
  fallback: true
  extensions: [.rb]
  compiler: ruby
  compile: ["{compiler}", --disable-gems, -e, "ARGV.each { RubyVM::InstructionSequence.compile_file(_1) }", "{sources}"]
  run: ["{compiler}", "{flags}", "{folder}/{main}"]
  extra_memory: 16
  readable: [/usr/share/rubygems-integration, /var/lib/gems]
  environment: {RUBY_THREAD_VM_STACK_SIZE: "67108864"}
  out_of_memory: [(NoMemoryError), failed to allocate memory]
  install: sudo apt install ruby
  probe: puts "ok"

php:
  name: PHP
  fallback: true
  extensions: [.php]
  compiler: php
  compile: ["{compiler}", -d, display_errors=stderr, -d, log_errors=0, -l, "{main}"]
  run: ["{compiler}", -d, display_errors=stderr, -d, log_errors=0, -d, memory_limit=-1, "{flags}", "{folder}/{main}"]
  extra_memory: 16
  readable: [/etc/php]
  out_of_memory: ["Fatal error: Out of memory"]
  install: sudo apt install php-cli
  probe: <?php echo "ok\n";

pypy3:
  name: PyPy
  fallback: true
  family: python
  extensions: [.pypy]
  compiler: pypy3
  compile:
    - "{compiler}"
    - -ISc
    - |
      import sys
      sys.tracebacklimit = 0
      for name in sys.argv[1:]:
          compile(open(name, "rb").read(), name, "exec")
    - "{sources}"
  run: ["{compiler}", -Bs, "{flags}", "{folder}/{main}"]
  extra_memory: 64
  readable: [/usr/local/lib*/pypy3*]
  environment: {PYTHONHASHSEED: "0", PYPY_GC_NURSERY: 4MB}
  out_of_memory: ["\nMemoryError"]
  install: sudo apt install pypy3
  probe: print("ok")
