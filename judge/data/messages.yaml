# Every sentence of an annotation, by key and language. A sentence states only what the judge saw.
# Stored verdicts hold these keys and their values, so neither a key nor a placeholder may change its meaning.
# {previous} takes in the sentence before. Such an entry comes first, because English that was stored without
# its key is matched against the entries in order.
see-also:
  en: "{previous}; see also {places}"
  zh: "{previous}；另见 {places}"
not-graded:
  en: "This work could not be graded, and has no score yet. That is not a zero: ask your teacher."
  zh: "这份作业未能评测，暂时没有得分。这不是零分，请联系老师。"

# Deductions.
forbidden:
  en: "{name} is not allowed in this problem"
  zh: "本题不允许使用 {name}"
warning:
  en: "the compiler warns: {warning}"
  zh: "编译器警告：{warning}"
leak:
  en: "memory that is allocated here is never freed"
  zh: "这里分配的内存没有释放"
leak-of-one-byte:
  en: "memory that is allocated here is never freed: the test {test} loses 1 byte"
  zh: "这里分配的内存没有释放：测试点 {test} 泄漏了 1 字节"
leak-of-bytes:
  en: "memory that is allocated here is never freed: the test {test} loses {bytes} bytes"
  zh: "这里分配的内存没有释放：测试点 {test} 泄漏了 {bytes} 字节"
leak-somewhere:
  en: "the program loses memory that it never frees"
  zh: "程序有内存没有释放"

# Habits. habits/habits.yaml says when each is given.
habit-scanf-s:
  en: "Only Visual Studio has scanf_s; write scanf, without the buffer sizes."
  zh: "只有 Visual Studio 才有 scanf_s；请改用 scanf，并去掉表示缓冲区大小的参数。"
habit-safe-functions:
  en: "Only Visual Studio has the functions that end in _s; write the standard one, such as strcpy or fgets."
  zh: "只有 Visual Studio 才有以 _s 结尾的函数；请改用标准函数，例如 strcpy 或 fgets。"
habit-gets:
  en: "gets is no longer a part of C or C++; write fgets or std::getline."
  zh: "C 和 C++ 已经取消了 gets；请改用 fgets 或 std::getline。"
habit-windows-functions:
  en: "Only Windows has itoa, strrev, strlwr, strupr and stricmp; write sprintf or a loop."
  zh: "只有 Windows 才有 itoa、strrev、strlwr、strupr 和 stricmp；请改用 sprintf 或循环。"
habit-void-main:
  en: "main must return int, or the program's exit code is left to chance; write int main."
  zh: "main 必须返回 int，否则程序的退出码不确定；请写成 int main。"
habit-tmain:
  en: "Only Visual Studio has _tmain; write int main()."
  zh: "只有 Visual Studio 才有 _tmain；请写成 int main()。"
habit-i64-format:
  en: "Only Windows has the format %I64d; write %lld."
  zh: "只有 Windows 才有 %I64d 这种格式；请改用 %lld。"
habit-int64:
  en: "Only Windows has the type __int64; write long long."
  zh: "只有 Windows 才有 __int64 类型；请改用 long long。"
habit-conio:
  en: "Only Windows has <conio.h>; remove it, and the calls of getch."
  zh: "只有 Windows 才有 <conio.h>；请删去它和对 getch 的调用。"
habit-windows-header:
  en: "Only Windows has <windows.h> and <tchar.h>; include the standard headers, such as <stdlib.h>."
  zh: "只有 Windows 才有 <windows.h> 和 <tchar.h>；请改用标准头文件，例如 <stdlib.h>。"
habit-project-header:
  en: "This header is a part of your Visual Studio project; include the standard headers, such as <stdio.h>."
  zh: "这个头文件属于你的 Visual Studio 工程；请改用标准头文件，例如 <stdio.h>。"
habit-pause:
  en: "Only Windows has the command pause, so its result is no exit code; write return 0."
  zh: "只有 Windows 才有 pause 命令，它的结果不能用作退出码；请写成 return 0。"
habit-quotes:
  en: "{text} is a typographic quote, as word processors and web pages write them; type a plain \" or ' instead."
  zh: "{text} 是文字处理软件和网页使用的弯引号；请改成英文的 \" 或 '。"
habit-full-width:
  en: "{text} is full-width punctuation, from a Chinese or Japanese keyboard; type it again in English mode."
  zh: "{text} 是中文或日文输入法的全角标点；请切换到英文状态重新输入。"
habit-space:
  en: "This line holds a no-break, wide or invisible space, as in text pasted from a web page; type its spaces again."
  zh: "这一行含有不换行空格、全角空格或看不见的空格，多因从网页粘贴；请重新输入这些空格。"
habit-dash:
  en: "{text} is a typographic dash, as word processors and web pages write them; type a plain - instead."
  zh: "{text} 是文字处理软件和网页使用的横线；请改成英文的 -。"
habit-include-path:
  en: "Only Windows ignores letter case and reads \\ in a path; the file is {file}."
  zh: "只有 Windows 才不区分路径的大小写并接受 \\；文件名是 {file}。"

# Notebooks. There, base/catalogue.cpp puts the cell before the {line} of any other sentence.
cell-left-out:
  en: "Cell {cell} is left out, because Python cannot read it: {error}"
  zh: "第 {cell} 个单元格有语法错误，没有运行：{error}"
cell-fails:
  en: "Cell {cell} fails when the notebook runs by itself: {error}"
  zh: "单独运行笔记本时，第 {cell} 个单元格出错：{error}"
cell-endless:
  en: "Cell {cell} is still running at the time limit when the notebook runs by itself."
  zh: "单独运行笔记本时，到了时间限制，第 {cell} 个单元格仍未结束。"

# Explanations of a program that does not build.
compile-error:
  en: "The program does not compile. The first error is on line {line}."
  zh: "程序无法通过编译，第一个错误在第 {line} 行。"
not-built:
  en: "The program could not be built; the compiler's message says why."
  zh: "程序未能构建，原因见编译信息。"
missing-main:
  en: "The program has no function `main`, which is where it would start."
  zh: "程序没有 `main` 函数，而程序要从它开始运行。"
main-misspelt:
  en: "Line {line} has `{name}`: the name must be exactly `main`."
  zh: "第 {line} 行写的是 `{name}`：名字必须恰好是 `main`。"
main-not-usable:
  en: "The program has no `main` that it can start from: check how and where `main` is defined."
  zh: "程序没有可以作为入口的 `main`：请检查 `main` 的定义方式和位置。"
undefined-function:
  en: "The function `{name}` is used but never defined: write its body, or check its spelling and its parameters."
  zh: "函数 `{name}` 被使用了，却没有定义：请写出函数体，或检查它的拼写和参数。"
undefined-name:
  en: "`{name}` is used but never defined."
  zh: "`{name}` 被使用了，却没有定义。"

# Crashes and undefined behaviour.
index:
  en: "Line {line} uses an index that is out of range."
  zh: "第 {line} 行的下标越界。"
index-value:
  en: "Line {line} uses the index {index}, which is out of range."
  zh: "第 {line} 行使用了下标 {index}，越界了。"
index-of-array:
  en: "Line {line} uses `{access}`, which is outside the array."
  zh: "第 {line} 行访问了 `{access}`，超出了数组的范围。"
index-range:
  en: "That index must be at least 0 and less than {size}."
  zh: "这个下标必须不小于 0 且小于 {size}。"
late-check:
  en: "The check of `{name}` on line {check} comes after the access: put it first."
  zh: "第 {check} 行对 `{name}` 的检查在访问之后，应当先检查再访问。"
reads-outside:
  en: "Line {line} reads outside an array: an index is out of range, or the array is too small."
  zh: "第 {line} 行读到了数组之外：下标越界，或者数组开得太小。"
writes-outside:
  en: "Line {line} writes outside an array: an index is out of range, or the array is too small."
  zh: "第 {line} 行写到了数组之外：下标越界，或者数组开得太小。"
empty-container:
  en: "Line {line} takes an element from an empty queue, stack or other container: test that it is not empty first."
  zh: "第 {line} 行从空的队列、栈或其他容器中取元素，应当先判断它是否为空。"
division-by-zero:
  en: "Line {line} divides by zero, or takes a remainder by zero."
  zh: "第 {line} 行除以零，或对零取余。"
signed-overflow:
  en: "Line {line} has an integer overflow: the result does not fit in its type."
  zh: "第 {line} 行发生整数溢出：结果超出了类型的范围。"
signed-overflow-of:
  en: "Line {line} has an integer overflow: {sum} does not fit in `{type}`."
  zh: "第 {line} 行发生整数溢出：{sum} 超出了 `{type}` 的范围。"
shift:
  en: "Line {line} shifts by a negative count, or by as many bits as the type has or more."
  zh: "第 {line} 行的移位位数为负，或不小于类型的位数。"
missing-return:
  en: "The function at line {line} ends without returning a value: add a `return`, or make it `void`."
  zh: "第 {line} 行的函数没有返回值就结束了：请补上 `return`，或把它改成 `void`。"
array-size:
  en: "Line {line} makes an array whose size is negative or far too large."
  zh: "第 {line} 行创建的数组长度为负，或大得离谱。"
scanf-address:
  en: "`scanf` on line {line} uses an invalid address: check that each number's variable has `&` before it."
  zh: "第 {line} 行的 `scanf` 使用了无效地址：请检查读入数字的变量前是否都有 `&`。"
null-pointer:
  en: "Line {line} uses a pointer or reference that is null."
  zh: "第 {line} 行使用了空指针或空引用。"
bad-address:
  en: "Line {line} uses an invalid address: look for an index far out of range, or a pointer that was never set."
  zh: "第 {line} 行访问了无效地址：请检查下标是否严重越界，或指针是否没有赋值。"
freed-memory:
  en: "Line {line} uses or frees memory that is gone: it was freed, moved by a growing container, or out of scope."
  zh: "第 {line} 行使用或释放了已失效的内存：它已被释放、因容器扩容而移动，或离开了作用域。"
recursion:
  en: "The recursion at line {line} goes so deep that the stack overflows: check that it stops, or use a loop."
  zh: "第 {line} 行的递归太深，导致栈溢出：请检查递归能否终止，或改用循环。"
large-locals:
  en: "The stack overflows at line {line}: look for a very large local array."
  zh: "第 {line} 行发生栈溢出：请检查是否有很大的局部数组。"
no-memory:
  en: "Line {line} asks for more memory than the program may have."
  zh: "第 {line} 行申请的内存超过了限制。"
reads-past-end:
  en: "Line {line} reads more input than there is."
  zh: "第 {line} 行在输入已经结束后还在读入。"
bad-format:
  en: "Line {line} gets data in another form than it expects: compare it with the input format."
  zh: "第 {line} 行得到的数据与它期望的形式不符：请对照输入格式。"
missing-file:
  en: "Line {line} opens a file that does not exist here: read standard input."
  zh: "第 {line} 行打开的文件在评测机上不存在：请从标准输入读入。"
missing-key:
  en: "Line {line} looks up a key that is not there."
  zh: "第 {line} 行查找的键不存在。"
unset-name:
  en: "Line {line} uses a name that has no value yet."
  zh: "第 {line} 行使用了尚未赋值的名字。"
assertion:
  en: "The assertion on line {line} fails."
  zh: "第 {line} 行的断言不成立。"
exception:
  en: "Line {line} raises an exception that nothing catches."
  zh: "第 {line} 行抛出了未被捕获的异常。"
unset-variable:
  en: "Line {line} reads `{name}` before it has a value: give it an initial value."
  zh: "第 {line} 行在 `{name}` 赋值之前就读取了它：请给它一个初始值。"
unset-variable-warning:
  en: "The compiler warns that line {line} reads `{name}` before it has a value: give it an initial value."
  zh: "编译器警告：第 {line} 行在 `{name}` 赋值之前就读取了它。请给它一个初始值。"
luck:
  en: "The program passes every test, but this is undefined behaviour: with another compiler or machine it may fail."
  zh: "程序通过了所有测试点，但这是未定义行为：换一个编译器或一台机器就可能出错。"
unset-value:
  en: "Line {line} uses a value that seems to come from a variable with no initial value."
  zh: "第 {line} 行用到的值似乎来自未初始化的变量。"
build-dependent:
  en: "The result changes when the program is built differently: look for a local variable or array with no initial value."
  zh: "换一种方式编译，程序的结果就变了：请检查是否有未初始化的局部变量或数组。"
exit-code:
  en: "The program ends with an exit code other than 0, which counts as a crash."
  zh: "程序的退出码不是 0，这会被判为运行错误。"
exit-code-value:
  en: "The program ends with the exit code {code}; any code other than 0 counts as a crash."
  zh: "程序的退出码是 {code}；退出码不是 0 就会被判为运行错误。"

# Near misses.
local-file:
  en: "Line {line} opens the file `{name}`, but the judge uses standard input and output only."
  zh: "第 {line} 行打开了文件 `{name}`，但评测只使用标准输入和标准输出。"
no-output:
  en: "The program prints nothing."
  zh: "程序没有任何输出。"
no-output-sometimes:
  en: "On some inputs the program prints nothing."
  zh: "程序在某些输入上没有任何输出。"
prompt:
  en: "The program prints a prompt. The judge reads all of the output, so print the answer alone."
  zh: "程序输出了提示语。评测会读取全部输出，请只输出答案。"
prompt-text:
  en: "The program prints a prompt, in `{text}`. The judge reads all of the output, so print the answer alone."
  zh: "程序输出了提示语：`{text}`。评测会读取全部输出，请只输出答案。"
extra-text:
  en: "The output holds the right answer and extra text: remove prompts, labels and debug lines."
  zh: "输出中有正确答案，但还有多余的内容：请删掉提示语、说明文字和调试输出。"
extra-text-text:
  en: "The output holds the right answer and extra text, such as `{text}`: remove prompts, labels and debug lines."
  zh: "输出中有正确答案，但还有多余的内容，例如 `{text}`：请删掉提示语、说明文字和调试输出。"
one-too-large:
  en: "The answer is off by one on every test: it is 1 too large."
  zh: "每个测试点的答案都差一：比正确答案大 1。"
one-too-small:
  en: "The answer is off by one on every test: it is 1 too small."
  zh: "每个测试点的答案都差一：比正确答案小 1。"
one-too-large-when-wrong:
  en: "On every test that it fails, the answer is off by one: it is 1 too large."
  zh: "每个未通过的测试点，答案都差一：比正确答案大 1。"
one-too-small-when-wrong:
  en: "On every test that it fails, the answer is off by one: it is 1 too small."
  zh: "每个未通过的测试点，答案都差一：比正确答案小 1。"

# How an output differs. The form with "-at" is for a run that may be shown.
missing-line-end:
  en: "The output lacks a line end."
  zh: "输出中少了一个换行。"
missing-line-end-at:
  en: "Line {row} of the output lacks a line end."
  zh: "输出的第 {row} 行少了一个换行。"
extra-line-end:
  en: "The output has a line end too many."
  zh: "输出中多了换行。"
extra-line-end-at:
  en: "The output has a line end too many, on its line {row}."
  zh: "输出的第 {row} 行多了换行。"
missing-space:
  en: "The output lacks a space."
  zh: "输出中少了空格。"
missing-space-at:
  en: "Line {row} of the output lacks a space."
  zh: "输出的第 {row} 行少了空格。"
extra-space:
  en: "The output has a space too many."
  zh: "输出中多了空格。"
extra-space-at:
  en: "Line {row} of the output has a space too many."
  zh: "输出的第 {row} 行多了空格。"
missing-tab:
  en: "The output lacks a tab."
  zh: "输出中少了制表符。"
missing-tab-at:
  en: "Line {row} of the output lacks a tab."
  zh: "输出的第 {row} 行少了制表符。"
extra-tab:
  en: "The output has a tab where the answer has none."
  zh: "输出中多了制表符。"
extra-tab-at:
  en: "Line {row} of the output has a tab where the answer has none."
  zh: "输出的第 {row} 行多了制表符。"
other-spacing:
  en: "The output has other spacing than the answer."
  zh: "输出的空白与答案不同。"
other-spacing-at:
  en: "Line {row} of the output has other spacing than the answer."
  zh: "输出的第 {row} 行的空白与答案不同。"
letter-case:
  en: "A word of the output differs from the answer in letter case."
  zh: "输出中有一个词的大小写与答案不同。"
letter-case-at:
  en: "The output has `{got}` where `{wanted}` is expected: the letter case differs."
  zh: "输出是 `{got}`，而应当是 `{wanted}`：大小写不同。"
decimals:
  en: "A number of the output has another number of decimals than the answer."
  zh: "输出中有一个数的小数位数与答案不同。"
decimals-at:
  en: "The output has `{got}` where `{wanted}` is expected: the number of decimals differs."
  zh: "输出是 `{got}`，而应当是 `{wanted}`：小数位数不同。"
leading-zeros:
  en: "A number of the output differs from the answer in its leading zeros."
  zh: "输出中有一个数的前导零与答案不同。"
leading-zeros-at:
  en: "The output has `{got}` where `{wanted}` is expected: the leading zeros differ."
  zh: "输出是 `{got}`，而应当是 `{wanted}`：前导零不同。"
text-for-number:
  en: "The output has words, and the answer has none: remove prompts and labels."
  zh: "输出中有文字，而答案中没有：请删掉提示语和说明文字。"
text-for-number-at:
  en: "The output has `{got}`, and the answer has no words: remove prompts and labels."
  zh: "输出中有 `{got}`，而答案中没有文字：请删掉提示语和说明文字。"
ends-early:
  en: "The output ends before the answer does."
  zh: "输出比答案先结束了。"
ends-early-at:
  en: "The output ends where `{wanted}` is expected next."
  zh: "输出结束了，而接下来应当是 `{wanted}`。"
goes-on:
  en: "The output goes on after the answer has ended."
  zh: "答案已经结束，而输出还在继续。"
goes-on-at:
  en: "The output goes on with `{got}` after the answer has ended."
  zh: "答案已经结束，而输出还有 `{got}`。"
wrong-word:
  en: "A word or number of the output is not the expected one."
  zh: "输出中有一个词或数与答案不同。"
wrong-word-at:
  en: "Line {row} of the output has `{got}` where `{wanted}` is expected."
  zh: "输出的第 {row} 行是 `{got}`，而应当是 `{wanted}`。"
printed-there:
  en: "Line {line} of the program printed that part."
  zh: "这一部分是程序的第 {line} 行输出的。"
printed-before:
  en: "Line {line} of the program printed what comes just before that place."
  zh: "紧挨在这个位置之前的内容是程序的第 {line} 行输出的。"
printed-first-wrong:
  en: "Line {line} of the program printed the first wrong number."
  zh: "第一个错误的数是程序的第 {line} 行输出的。"
printed-in-second-run:
  en: "In a second run, line {line} printed at the place where the output first goes wrong."
  zh: "再运行一次时，输出中最先出错的位置是程序的第 {line} 行输出的。"
stopped-at:
  en: "A second run was stopped while it was at line {line}."
  zh: "再运行一次并中途停止时，程序正执行到第 {line} 行。"
printed-surplus:
  en: "Line {line} of the program was still printing when the output was already longer than the answer."
  zh: "输出已经比答案长时，程序的第 {line} 行还在输出。"

# Programs that do not end.
computes:
  en: "The program is still computing when its time runs out: a loop never ends, or the method is too slow."
  zh: "时间用完时程序仍在计算：存在死循环，或者算法太慢。"
wants-more-input:
  en: "The program keeps waiting for input after the input has ended; it stops when more text follows. Stop at the end of the input."
  zh: "输入结束后程序仍在等待输入；后面再加一些内容它就会结束。请在输入结束时停止读入。"
waits:
  en: "The program is waiting, not computing: flush the output after each message, and read only what is sent."
  zh: "程序在等待，而不是在计算：每次输出后请刷新缓冲区，并且只读入对方发来的内容。"
sleeps:
  en: "The program is sleeping or waiting, not computing: remove any pause or sleep."
  zh: "程序在休眠或等待，而不是在计算：请删掉暂停或休眠的语句。"
refused-call:
  en: "The judge's sandbox refused a system call before the program failed, so the program may be right. If the task needs that call, tell your teacher."
  zh: "程序出错之前，评测沙箱拒绝了一个系统调用，所以程序本身可能没有错。如果题目需要这个调用，请告诉老师。"
refused-call-name:
  en: "The judge's sandbox refused the system call {call} before the program failed, so the program may be right. If the task needs that call, tell your teacher."
  zh: "程序出错之前，评测沙箱拒绝了系统调用 {call}，所以程序本身可能没有错。如果题目需要这个调用，请告诉老师。"
endless-output:
  en: "The program prints more than the limit allows: look for a loop that prints and never ends."
  zh: "程序的输出超过了限制：请检查是否有不停输出的死循环。"

# What the counterexample shows.
shows-wa:
  en: "It gives a wrong answer on this input."
  zh: "程序在这组输入上答案错误。"
shows-rte:
  en: "It crashes on this input."
  zh: "程序在这组输入上运行出错。"
shows-tle:
  en: "It runs out of time even on this input, the smallest such input found."
  zh: "程序在这组输入上仍然超时，这是找到的最小的一组。"
shows-mle:
  en: "It runs out of memory on this input."
  zh: "程序在这组输入上超出内存限制。"
shows-ole:
  en: "It goes over the output limit on this input."
  zh: "程序在这组输入上超出输出限制。"
no-final-line-end:
  en: "The input has no line end after its last line, like some of the tests. With one, the program passes."
  zh: "和某些测试点一样，这组输入的最后一行后面没有换行。加上换行后程序就能通过。"
answered-by-class:
  en: "The expected output is what the accepted programs of the class print."
  zh: "期望输出是班上已通过的程序给出的结果。"
on-visible-test:
  en: "It fails the test `{name}`."
  zh: "程序没有通过测试点 `{name}`。"
on-secret-test:
  en: "It fails a secret test."
  zh: "程序没有通过一个保密的测试点。"
nothing-to-show:
  en: "No input that may be shown was found to fail in this way, and secret tests stay secret."
  zh: "没有找到可以公开且会这样出错的输入，而保密的测试点不能公开。"
another-fault:
  en: "The search found another failure."
  zh: "搜索发现了另一个错误。"
too-large-to-show:
  en: "It fails on a new input of {kib} KiB, which is too large to show."
  zh: "程序在一组 {kib} KiB 的新输入上出错，输入太大，无法显示。"
