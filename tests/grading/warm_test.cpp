#include "grading/execution_context.hpp"
#include "grading/unit_python_imports.hpp"
#include "sandbox/isolation.hpp"
#include "support/verdicts.hpp"

namespace judge::grading {
namespace {

class WarmRuns : public testing::TestWithParam<sandbox::Isolation> {
 protected:
  void SetUp() override {
    if (const auto fault = sandbox::isolationFault(GetParam())) GTEST_SKIP() << *fault;
    const char* cache = std::getenv("JUDGE_TEST_CACHE");
    execution_.emplace(loadSettings({}), job::RunnerOptions{GetParam(), cache != nullptr ? cache : ""}, 1);
  }

  build::Program programOf(const SourceFiles& files) {
    const build::Language* language = build::languageOf(files, execution_->settings.languages);
    return execution_->builder.build({source::prepare(files, {language->extensions}), language});
  }

  /// Whether a host runs it on each of two inputs. What it then gives must be what a fresh process gives.
  bool runsWarm(const SourceFile& file,
                const sandbox::Limits& limits = {.cpuSeconds = 20, .memoryBytes = 256 * kMiB}) {
    const build::Program program = programOf({file});
    EXPECT_TRUE(program.compile.ok) << program.compile.message;
    job::Job job = program.job(job::JobKind::Submission, limits);
    for (const std::string& input : {std::string("1 2\n"), "30 4\n" + std::string(100000, ' ')}) {
      job.input = job::Blob(input);
      const std::optional<job::Outcome> warm = execution_->runner.runWarm(job);
      if (!warm) return false;
      job::Job plain = job;
      plain.warmStart = nullptr;
      const job::Outcome fresh = execution_->runner.runUncached(plain);
      EXPECT_EQ(warm->ending, fresh.ending) << file.text;
      EXPECT_EQ(warm->exitCode, fresh.exitCode) << file.text;
      EXPECT_EQ(warm->output.text(), fresh.output.text()) << file.text;
      EXPECT_EQ(warm->errorOutput, fresh.errorOutput) << file.text;
    }
    return true;
  }

  static SourceFile inJava(const std::string& body) {
    return {"Main.java",
            "import java.io.*;\nimport java.util.*;\npublic class Main { static int runs; enum Colour { RED, "
            "BLUE }\n"
            "public static void main(String[] args) throws Exception {\n" +
                body + "\n} }"};
  }

  std::optional<ExecutionContext> execution_;
};

TEST_P(WarmRuns, AForkedPythonIsAFreshOne) {
  for (const char* source :
       {"print(sum(map(int, input().split())))\nexit()",
        "import os\nprint(len(os.read(0, os.fstat(0).st_size)), os.listdir('.'), os.listdir('/tmp'))\n"
        "open('left', 'w'); open('/tmp/left', 'w'); os.umask(0); os.chdir('/')",
        "import sys\nprint(sorted(sys.modules), len(sys.argv), sys.flags, __name__)\nimport "
        "os\nprint(sorted(os.environ))",
        "def down(n):\n    try: return down(n + 1)\n    except RecursionError: return n\nprint(down(0))",
        "import atexit\natexit.register(print, 'last')\nout = open(1, 'w', "
        "closefd=False)\nout.write('unflushed')",
        "import threading\nthreading.Timer(0.01, print, ['late']).start()",
        "import os, signal\nsignal.signal(signal.SIGUSR1, lambda *_: print('got'))\nos.kill(os.getpid(), "
        "signal.SIGUSR1)",
        "print(open('/proc/self/status').readline())",
        "import resource\nprint(resource.getrlimit(resource.RLIMIT_STACK))", "raise SystemExit(3)"})
    EXPECT_TRUE(runsWarm({"a.py", source})) << source;
}

TEST_P(WarmRuns, AForkedPythonOrdersItsObjectsAsAFreshOne) {
  job::Job asks = programOf({{"a.py", "print(id(object()))"}}).job(job::JobKind::Submission, {});
  asks.warmStart = nullptr;
  if (execution_->runner.runUncached(asks).output != execution_->runner.runUncached(asks).output)
    GTEST_SKIP() << "address randomisation stays on here";
  EXPECT_TRUE(runsWarm({"a.py",
                        "class Node:\n    def __init__(self, n): self.n = n\n"
                        "print([node.n for node in {Node(n) for n in range(3000)}])"}));
}

TEST_P(WarmRuns, APythonNearALimitOrKilledRunsAfresh) {
  EXPECT_FALSE(runsWarm({"a.py", "held = bytearray(52 << 20)"}, {.memoryBytes = 64 * kMiB}));
  EXPECT_FALSE(
      runsWarm({"a.py", "import time\nwhile time.process_time() < 0.27: pass"}, {.cpuSeconds = 0.3}));
  EXPECT_FALSE(runsWarm({"a.py", "import os\nos.abort()"}));
  EXPECT_TRUE(runsWarm({"a.py", "print(1)"})) << "others keep their host";
}

TEST_P(WarmRuns, EachJavaRunHasItsOwnClassesStreamsAndThread) {
  for (const char* body :
       {"Scanner in = new Scanner(System.in); System.out.println(in.nextInt() + \" \" + ++runs); in.close();"
        "System.out.close(); System.setErr(null); Thread.currentThread().interrupt();",
        "new FileOutputStream(FileDescriptor.out).write(new FileInputStream(FileDescriptor.in).read());"
        "System.out.println(new File(\"left\").createNewFile() + Thread.currentThread().getName());"
        "new Exception().printStackTrace(); System.out.println(new HashSet<>(List.of(\"b\", \"a\", \"c\")));"
        "Thread deep = new Thread(null, () -> System.out.println(Thread.activeCount()), \"deep\", 1 << 26);"
        "deep.start(); deep.join();"
        "try { Main cast = (Main) (Object) \"\"; } catch (ClassCastException e) { "
        "System.out.printf(\"%s%n\", e); }"
        "System.out.println(List.of(1).stream().map(n -> n + \"!\").toList());"})
    EXPECT_TRUE(runsWarm(inJava(body))) << body;
}

TEST_P(WarmRuns, AJavaProgramThatCouldTellRunsAfresh) {
  for (const char* body :
       {"System.exit(0);", "throw new Error();", "System.setProperty(\"a\", \"b\");",
        "Locale.setDefault(Locale.GERMANY);", "TimeZone.setDefault(TimeZone.getTimeZone(\"CET\"));",
        "Runtime.getRuntime().addShutdownHook(new Thread(\"hook\"));", "new Timer(\"left\", true);",
        "System.out.println(new Thread().getName());", "System.out.write('x');",
        "System.out.println(new HashSet<>(List.of(Colour.values())));", "System.out.println(new int[0]);",
        "record Card(Colour colour) {} new HashSet<>(List.of(new Card(Colour.RED)));",
        "new Object() { protected void finalize() { runs++; } };",
        "ClassLoader.getSystemClassLoader().loadClass(\"Main\");", "byte[] held = new byte[200 << 20];"})
    EXPECT_FALSE(runsWarm(inJava(body))) << body;
}

TEST_P(WarmRuns, OneJavacGivesThePlainClassesAndKeepsNothing) {
  const build::Toolchain& tools =
      execution_->builder.toolchain(*build::languageOf({{"A.java", ""}}, execution_->settings.languages));
  const auto compileWarm = [&](const SourceFiles& files) {
    job::Job job = tools.compileJob(files, {.cpuSeconds = 60});
    execution_->builder.warm().addToCompile(tools, job);
    return execution_->runner.runWarm(job);
  };
  const SourceFiles files{inJava("List raw = new ArrayList(); raw.add((Runnable) Helper::new);"),
                          {"Helper.java", "class Helper {}"}};
  const std::optional<job::Outcome> warm = compileWarm(files);
  const job::Outcome plain = execution_->runner.runUncached(tools.compileJob(files, {.cpuSeconds = 60}));
  ASSERT_TRUE(warm);
  EXPECT_TRUE(warm->files == plain.files);
  EXPECT_THAT(warm->errorOutput, HasSubstr("unchecked"));
  EXPECT_EQ(warm->errorOutput, plain.errorOutput);
  EXPECT_FALSE(compileWarm({files[0]})) << "the last student's Helper is gone";
  EXPECT_TRUE(compileWarm({files[1]}));

  // A plugin that is named but missing fails a javac that looks for plugins.
  job::Job withPlugin = tools.compileJob({files[1]}, {.cpuSeconds = 60});
  withPlugin.scratch["META-INF/services/com.sun.source.util.Plugin"] = job::Blob("Missing\n");
  execution_->builder.warm().addToCompile(tools, withPlugin);
  EXPECT_TRUE(execution_->runner.runWarm(withPlugin));
}

INSTANTIATE_TEST_SUITE_P(Under, WarmRuns,
                         testing::Values(sandbox::Isolation::Namespaces, sandbox::Isolation::Landlock),
                         [](const auto& each) { return sandbox::nameOf(each.param); });

TEST(WarmStarts, DoctorSaysWhatIsOn) {
  const Course course;
  const std::string findings = course.judge({"doctor"}).out;
  EXPECT_THAT(findings, HasSubstr("warm start: tests are forked"));
  EXPECT_THAT(findings, HasSubstr("one javac for all programs; one JVM for a program's tests"));
}

TEST(WarmStarts, AProgramCannotSignalItsHost) {
  if (const auto fault = sandbox::isolationFault(sandbox::Isolation::Namespaces)) GTEST_SKIP() << *fault;
  ExecutionContext execution(loadSettings({}), {}, 1);
  // Its namespace holds only the sandbox's processes, and signal 0 only asks.
  const SourceFiles files{{"a.py",
                           "import os\nfor other in range(2, os.getpid()):\n"
                           "    try: os.kill(other, 0); print(other)\n    except OSError: pass\n"}};
  const build::Language* python = build::languageOf(files, execution.settings.languages);
  const build::Program program =
      execution.builder.build({source::prepare(files, {python->extensions}), python});
  const job::Outcome outcome = execution.runner.run(program.job(job::JobKind::Submission, {}));
  EXPECT_TRUE(outcome.succeeded()) << outcome.errorOutput;
  EXPECT_EQ(outcome.output.text(), "");
}

TEST(WarmStarts, AreOffWithoutTheFastBuild) {
  ExecutionContext execution(loadSettings({}),
                             {.isolation = sandbox::chooseIsolation({}), .fastBuild = false}, 1);
  const build::Language& python = *build::languageOf({{"a.py", ""}}, execution.settings.languages);
  const build::Program program = execution.builder.build(build::probeRequestOf(python));
  EXPECT_FALSE(execution.runner.runWarm(program.job(job::JobKind::Submission, {})));
  EXPECT_EQ(execution.builder.describeWarmStart(python), "warm start: turned off");
}

TEST(LeadingImports, AreTheLibrariesThatComeBeforeAnyOtherCode) {
  const SourceFile tests{
      "test_a.py",
      "'''Tests.'''\nimport numpy as np, os.path\nfrom shop.cart import Cart\n"
      "from unittest import (mock as m,\n  skip)\nfrom math import *\nos.environ['A'] = ''\nimport late\n"};
  const SourceFiles own{{"shop/cart.py", ""}};
  EXPECT_THAT(leadingImportsOf({tests}, own, {}), ElementsAre("numpy", "os.path"))
      << "a helper may patch them";
  EXPECT_THAT(leadingImportsOf({tests}, {}, own),
              ElementsAre("numpy", "os.path", "unittest", "unittest.mock", "unittest.skip", "math"));
  EXPECT_THAT(leadingImportsOf({tests, {"conftest.py", "import os\nos.environ['A'] = ''\n"}}, {}, own),
              ElementsAre("os"));
}

}  // namespace
}  // namespace judge::grading
