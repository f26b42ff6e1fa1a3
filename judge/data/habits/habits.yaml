# What works on a student's machine and not here, and what comes with text pasted from a web page.
#
#   pattern    an ICU regular expression, sought in the code outside comments and quotes
#   hints      texts of which the source must hold one, in lower case; a quick test before the pattern
#   quoted     whether the pattern is also sought between quotes
#   becomes    what `habits: lenient` writes in its place, with $1 for the first group; without it, nothing helps
#   always     whether it is rewritten under `habits: strict` too
#   languages  c and cpp unless given
#   advice     a key of ../messages.yaml, whose {text} is what the pattern found
#
# A group named in `becomes` as judge_$1 is a function in functions.h. If the student defines it, it is no habit.

- name: scanf_s
  hints: [scanf_s]
  pattern: '(?:\bstd::)?\b([sf]?scanf_s)\b'
  becomes: judge_$1
  advice: habit-scanf-s

- name: strcpy_s
  hints: [_s(, _s (]
  pattern: '(?:\bstd::)?\b((?:strcpy|strcat|strncpy|[sf]?printf|gets|fopen|freopen|strtok|memcpy)_s)\b'
  becomes: judge_$1
  advice: habit-safe-functions

- name: gets
  hints: [gets]
  pattern: '(?:\bstd::|(?<![.>:])\b)(gets)(?=\s*\()'
  becomes: judge_$1
  advice: habit-gets

- name: itoa
  hints: [itoa, strrev, strlwr, strupr, stricmp]
  pattern: '(?<![.>:])\b_?(itoa|strrev|strlwr|strupr|stricmp)(?=\s*\()'
  becomes: judge_$1
  advice: habit-windows-functions

- name: void main
  hints: [void]
  pattern: '\bvoid(\s+)main(?=\s*\()'
  becomes: int$1main
  advice: habit-void-main

- name: _tmain
  hints: [_tmain, _tchar]
  pattern: '\b_tmain(\s*\([^()]*)_TCHAR'
  becomes: main$1char
  advice: habit-tmain

- name: '%I64d'
  hints: [i64]
  quoted: true
  pattern: '(?<!%)(%[-+ #0-9.*]*)I64(?=[diouxX])'
  becomes: $1ll
  advice: habit-i64-format

- name: __int64
  hints: [__int64]
  pattern: '\b(__int64)\b'
  becomes: long long
  advice: habit-int64

- name: conio.h
  hints: [conio.h]
  quoted: true
  pattern: '(?i)^[ \t]*+#[ \t]*+include[ \t]*+[<"](conio\.h)[>"]'
  becomes: '#include "judge-conio.h"'
  advice: habit-conio

- name: windows.h
  hints: [windows.h, tchar.h, sdkddkver.h]
  quoted: true
  pattern: '(?i)^[ \t]*+#[ \t]*+include[ \t]*+[<"](windows\.h|tchar\.h|sdkddkver\.h)[>"]'
  becomes: '#include "judge-windows.h"'
  advice: habit-windows-header

- name: stdafx.h
  hints: [stdafx.h, pch.h, targetver.h]
  quoted: true
  pattern: '(?i)^[ \t]*+#[ \t]*+include[ \t]*+[<"](stdafx\.h|pch\.h|targetver\.h)[>"]'
  becomes: '#include "judge-stdafx.h"'
  advice: habit-project-header

- name: system("pause")
  hints: [pause]
  quoted: true
  pattern: '\breturn([ \t]+)(?:std::)?system[ \t]*\([ \t]*"(?i:pause)[^"\n]*"[ \t]*\)'
  becomes: return$10
  always: true
  advice: habit-pause

- name: typographic quotes
  languages: [c, cpp, java, python3]
  pattern: '[\u2018-\u201f\u2032\u2033\u00b4]'
  advice: habit-quotes

- name: full-width punctuation
  languages: [c, cpp, java, python3]
  pattern: '[\uff01-\uff0f\uff1a-\uff20\uff3b-\uff3e\uff5b-\uff5e\u3001\u3002\u300a\u300b\u3010\u3011]'
  advice: habit-full-width

- name: no-break space
  languages: [c, cpp, java, python3]
  pattern: '[\u00a0\u2000-\u200b\u202f\u2060\u3000\ufeff]'
  advice: habit-space

- name: typographic dash
  languages: [c, cpp, java, python3]
  pattern: '[\u2010-\u2015\u2212]'
  advice: habit-dash
