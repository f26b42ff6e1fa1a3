# A statement's own words in Chinese, in the form of ../zh.yaml.
phrases:
  "Time limit: {{seconds}} s. Memory limit: {{memory}} MiB.": "时间限制：{{seconds}} 秒。内存限制：{{memory}} MiB。"
  "Sample {{number}}": "样例 {{number}}"
  Arguments: 命令行参数
  "The file {{name}}": "文件 {{name}}"
  Sample input: 样例输入
  Sample output: 样例输出
  "The file {{name}} afterwards": "运行后的文件 {{name}}"
  Part of the output: 输出的一部分
  Part of the error message: 错误信息应包含
  Its exit code: 退出码
  The program reads the lines with &lt; and writes those with &gt;: 程序读入以 &lt; 开头的行，输出以 &gt; 开头的行
