# How CodeRunner's server, Jobe, builds and runs a program in each language. A question's sandbox parameters
# replace the lists that are named in braces. {source} is the program's file, and {class} its public Java class.
languages:
  c:
    extension: .c
    build: [gcc, "{compileargs}", -o, "{source}.exe", "{source}", "{linkargs}"]
    compileargs: [-Wall, -Werror, -std=c99, -x, c]
    run: ["./{source}.exe", "{runargs}"]
    memory: 400
  cpp:
    extension: .cpp
    build: [g++, "{compileargs}", -o, "{source}.exe", "{source}", "{linkargs}"]
    compileargs: [-Wall, -Werror]
    run: ["./{source}.exe", "{runargs}"]
    memory: 400
  java:
    extension: .java
    source: "{class}.java"
    build: [javac, -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, -J-XX:-UsePerfData, -J-Xmx400m, -encoding, UTF-8,
            "{compileargs}", "{source}"]
    run: [java, -XX:+UseSerialGC, -XX:-UsePerfData, -Dfile.encoding=UTF-8, "{interpreterargs}", "{class}", "{runargs}"]
    interpreterargs: [-Xrs, -Xss8m, -Xmx200m]
  nodejs:
    extension: .js
    source: __tester__.js
    run: [node, "{interpreterargs}", "{source}", "{runargs}"]
    interpreterargs: [--use_strict]
  octave:
    extension: .m
    source: prog
    run: [octave, "{interpreterargs}", "{source}", "{runargs}"]
    interpreterargs: [--norc, --no-window-system, --silent, -H]
  pascal:
    extension: .pas
    build: [fpc, "{compileargs}", "-o{source}.exe", "{source}"]
    compileargs: [-vew, -Se]
    run: ["./{source}.exe", "{runargs}"]
    memory: 400
  php:
    extension: .php
    build: [php, --no-php-ini, -d, display_errors=stderr, -l, "{source}"]
    run: [php, "{interpreterargs}", "{source}", "{runargs}"]
    interpreterargs: [--no-php-ini]
    memory: 400
  python2:
    extension: .py
    run: [python2, "{interpreterargs}", "{source}", "{runargs}"]
    interpreterargs: [-BESs]
    memory: 400
  python3:
    extension: .py
    run: [python3, "{interpreterargs}", "{source}", "{runargs}"]
    interpreterargs: [-BE]
    memory: 1000

# The answer's extension, by the language of the editor, where a template in one language runs an answer in another.
extensions: {c: .c, "c#": .cs, c++: .cpp, cpp: .cpp, csharp: .cs, java: .java, javascript: .js, matlab: .m, octave: .m,
             python: .py, python3: .py, sql: .sql}

# What a student may choose in a question of the type multilanguage, and how that differs from the above.
choices:
  c: {language: c}
  cpp: {language: cpp}
  java: {language: java, interpreterargs: [-Xss16m, -Xmx500m]}
  javascript: {language: nodejs, interpreterargs: []}
  python3: {language: python3}

# The built-in types of question, under the names of an export's elements. Each template makes a program that does
# what CodeRunner's does, with the same names in scope. Those with TESTCASES run all tests in one program.
types:
  c_program: {language: c, sandboxparams: '{"linkargs": ["-lm"]}', template: "{{ STUDENT_ANSWER }}"}
  cpp_program: {language: cpp, sandboxparams: '{"linkargs": ["-lm"]}', template: "{{ STUDENT_ANSWER }}"}
  java_program: {language: java, template: "{{ STUDENT_ANSWER }}"}
  pascal_program: {language: pascal, template: "{{ STUDENT_ANSWER }}"}
  multilanguage:
    language: python3
    acelang: c,cpp,java,python3,perl,php,ruby,javascript,c#,golang
    memlimitmb: 16000
    template: "{{ STUDENT_ANSWER }}"
  c_function:
    language: c
    sandboxparams: '{"linkargs": ["-lm"]}'
    iscombinatortemplate: 1
    template: |
      {% for header in ['ctype', 'math', 'stdbool', 'stdio', 'stdlib', 'string'] %}
      #include <{{ header }}.h>
      {% endfor %}
      #define SEPARATOR "{{ SEPARATOR }}"
      {{ STUDENT_ANSWER }}

      int main() {
      {% for test in TESTCASES %}
      {% if not loop.first %}    puts(SEPARATOR);{% endif %}

          {
          {{ test.testcode }};
          }
      {% endfor %}
          return 0;
      }
  cpp_function:
    language: cpp
    sandboxparams: '{"linkargs": ["-lm"]}'
    iscombinatortemplate: 1
    template: |
      {% for header in ['algorithm', 'cmath', 'fstream', 'iostream', 'string', 'vector'] %}
      #include <{{ header }}>
      {% endfor %}
      #define SEPARATOR "{{ SEPARATOR }}"
      using namespace std;
      {{ STUDENT_ANSWER }}

      int main() {
      {% for test in TESTCASES %}
      {% if not loop.first %}    cout << SEPARATOR << endl;{% endif %}

          {
          {{ test.extra }};
          {{ test.testcode }};
          }
      {% endfor %}
          return 0;
      }
  java_class:
    language: java
    template: |
      {{ STUDENT_ANSWER | replace({'public class ': 'class '}) }}

      public class __tester__ {
          public void runTests() {
              {{ TEST.testcode }};
          }
          public static void main(String[] args) { new __tester__().runTests(); }
      }
  java_method:
    language: java
    iscombinatortemplate: 1
    template: |
      public class __tester__ { static String SEPARATOR = "{{ SEPARATOR }}";
          {{ STUDENT_ANSWER }}

          public void runTests() {
      {% for test in TESTCASES %}
      {% if not loop.first %}        System.out.println(SEPARATOR);{% endif %}

              {
              {{ test.testcode }};
              }
      {% endfor %}
          }
          public static void main(String[] args) { new __tester__().runTests(); }
      }
  nodejs:
    language: nodejs
    iscombinatortemplate: 1
    template: |
      {{ STUDENT_ANSWER }}

      var SEPARATOR = "{{ SEPARATOR }}";
      {% for test in TESTCASES %}
      {{ loop.first ? '' : 'console.log(SEPARATOR);' }}
      {{ test.testcode }}
      {% endfor %}
  octave_function:
    language: octave
    cputimelimitsecs: 3
    iscombinatortemplate: 1
    template: |
      1; % A file that starts with a function is no script.
      {{ STUDENT_ANSWER }}

      format free
      {% for test in TESTCASES %}
      {{ loop.first ? '' : "disp('" ~ SEPARATOR ~ "');" }}
      {{ test.testcode }};
      {% endfor %}
  pascal_function:
    language: pascal
    template: "{{ STUDENT_ANSWER }}\n\nbegin\n{{ TEST.testcode }};\nend.\n"
  php:
    language: php
    memlimitmb: 0
    iscombinatortemplate: 1
    template: |
      {{ STUDENT_ANSWER }}

      define('SEPARATOR', "{{ SEPARATOR }}\n");
      {% for test in TESTCASES %}
      {{ loop.first ? '' : 'echo SEPARATOR;' }}
      {{ test.testcode }};
      {% endfor %}
  python2:
    language: python2
    iscombinatortemplate: 1
    template: &python |
      {{ STUDENT_ANSWER }}

      SEPARATOR, __student_answer__ = "{{ SEPARATOR }}", """{{ STUDENT_ANSWER | e('py') }}"""
      {% for test in TESTCASES %}
      {{ loop.first ? '' : 'print(SEPARATOR)' }}
      {{ test.testcode }}
      {% endfor %}
  python3: {language: python3, iscombinatortemplate: 1, template: *python}
  python3_w_input:
    language: python3
    iscombinatortemplate: 1
    template: |
      def input(prompt="", read=input):
          line = read(prompt)
          print(line)
          return line
      {{ STUDENT_ANSWER }}
      SEPARATOR = "{{ SEPARATOR }}"
      {% for test in TESTCASES %}
      {{ loop.first ? '' : 'print(SEPARATOR)' }}
      {{ test.testcode }}
      {% endfor %}
  sql:
    language: python3
    acelang: sql
    memlimitmb: 500
    needs: sqlite3
    iscombinatortemplate: 1
    template: |
      import glob, shutil, subprocess, sys

      def query(before, after):
          answer = """{{ STUDENT_ANSWER | e('py') }}""".rstrip()
          widths = "{% for width in QUESTION.parameters.columnwidths %} {{ width }}{% endfor %}"
          lines = [".mode column", ".headers on", widths and ".width" + widths, before,
                   answer if answer.endswith(";") else answer + ";", after]
          [database] = glob.glob("*.db")
          done = subprocess.run(["sqlite3", shutil.copyfile(database, database[:-3])], input="\n".join(lines), text=True)
          if done.returncode != 0:
              sys.exit("sqlite3 ended with an error")
      {% for test in TESTCASES %}
      {% if not loop.first %}print("\n{{ SEPARATOR }}", flush=True){% endif %}

      query("""{{ test.extra | e('py') }}""", """{{ test.testcode | e('py') }}""")
      {% endfor %}
  directed_graph:
    language: python3
    uiplugin: graph
    templateparams: '{"extra": "posttest"}'
    iscombinatortemplate: 1
    template: &graph |
      import json

      SEPARATOR, student_answer, error_count = "{{ SEPARATOR }}", """{{ STUDENT_ANSWER | e('py') }}""", 0
      graph_rep = json.loads(student_answer)
      node_id_to_name_map = {n: node[0].strip() or f"#{n}" for n, node in enumerate(graph_rep["nodes"])}
      graph = {}
      for node_id, node_name in node_id_to_name_map.items():
          graph[node_name] = edges = sorted(
              (node_id_to_name_map[edge[1] if edge[0] == node_id else edge[0]], edge[2].strip())
              for edge in graph_rep["edges"] if node_id in edge[:{{ TYPE == 'directed_graph' ? 1 : 2 }}])

      def error(message):
          global error_count
          error_count += 1
          print(message)
      {% for test in TESTCASES %}
      {{ loop.first ? '' : 'print(SEPARATOR)' }}
      {{ QUESTION.parameters.extra == 'pretest' ? test.extra : '' }}
      {{ test.testcode }}
      {{ QUESTION.parameters.extra == 'posttest' ? test.extra : '' }}
      {% endfor %}
  undirected_graph:
    language: python3
    uiplugin: graph
    templateparams: '{"extra": "posttest"}'
    iscombinatortemplate: 1
    template: *graph
