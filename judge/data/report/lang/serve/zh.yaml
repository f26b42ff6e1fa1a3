# The server's pages in Chinese, in the form of ../zh.yaml.
phrases:
  Assignments: 作业
  The class: 全班
  That did not work: 操作没有成功
  No assignment is open yet.: 还没有开放的作业。
  "Due {{due}} ({{zone}}).": "截止时间：{{due}}（{{zone}}）。"
  The deadline has passed.: 已过截止时间。
  "Each day late costs {{per_day}}% of the whole mark.": "每迟交一天，扣除总分的 {{per_day}}%。"
  "Work that is over {{max_days}} days late earns nothing.": "迟交超过 {{max_days}} 天不得分。"
  Your best attempt counts.: 以成绩最好的一次提交为准。
  Your last attempt counts.: 以最后一次提交为准。
  A late attempt never lowers your total.: 迟交的提交不会降低你的总分。
  "You hand in for your team, {{team}}.": "你代表小组 {{team}} 提交。"
  "by {{by}}": "由 {{by}} 提交"
  waiting: 等待评测
  Attempts: 提交记录
  Handed in: 提交时间
  Problem: 题目
  late: 迟交
  counts: 计入成绩
  Download the starter files: 下载初始文件
  Hand in: 提交
  Paste your program: 粘贴你的程序
  Its language: 编程语言
  Or choose files or a zip: 或者选择文件或 zip 压缩包
  "Attempts left: {{left}} of {{most}}.": "共 {{most}} 次机会，还剩 {{left}} 次。"
  Try it on an input of your own: 用自己的输入试运行
  Input: 输入
  Run: 运行
  This is not an attempt, and earns nothing.: 试运行不算提交，也不计分。
  Your program is running.: 程序正在运行。
  Its output: 程序的输出
  Error messages: 错误信息
  "Received {{time}}.": "已于 {{time}} 收到。"
  "It is number {{place}} in the queue.": "正在排队，排在第 {{place}} 位。"
  It is being graded.: 正在评测。
  The judge is looking for more to tell you.: 正在进一步分析。
  "Your new link. Keep it, as the old one no longer works:": 这是你的新链接。旧链接已失效，请妥善保存：
  The problems and assignments were read again. Work on those that changed is being graded again.: 已重新读取题目和作业。有改动的题目正在重新评测。
  Regrade: 重新评测
  "Waiting to be graded: {{waiting}}.": "等待评测：{{waiting}} 份。"
  Download the gradebook: 下载成绩表
  The commonest mistakes right now: 当前最常见的错误
  Students: 学生
  Student: 学生
  One of them: 其中一份
  "attempts: {{tries}}": "提交 {{tries}} 次"
  "set to {{set}}": "定为 {{set}} 分"
  Your link: 你的链接
  Replace my link: 更换我的链接
  The old link, and every browser that used it, stop working.: 旧链接以及用它登录的所有浏览器都会失效。
  Your decisions: 教师的决定
  To take one back, empty its fields and save.: 要撤销某项决定，清空它的内容后保存。
  "A later deadline ({{zone}})": "延期至（{{zone}}）"
  Save: 保存
  "Mark for {{item}}, out of {{most}}": "{{item}} 的得分，满分 {{most}}"
  "Override for {{item}}, out of {{most}}": "改定 {{item}} 的得分，满分 {{most}}"
  Comment for the student: 给学生的评语
  "This is below the {{earned}} that the program now earns.": "这低于程序现在得到的 {{earned}} 分。"
  The student's link: 学生的链接
  Show it: 显示链接
  Replace the link: 更换链接

  Show the students: 查看学生
  Not for the rest of the team: 不适用于小组的其他成员
  Every decision so far: 全部决定的记录
  Made: 时间
  By: 决定人
  Decision: 决定
  In place of: 原为
  deadline: 截止时间
  taken back: 已撤销
  The student's share of the disk: 学生的存储空间
  Give a new share: 重新分配空间
  "Hand-ins in this share: {{stored}}, with {{mib}} MiB. Nothing is deleted.": "当前空间中有 {{stored}} 次提交，共 {{mib}} MiB。不会删除任何内容。"
messages:
  "this server cannot judge {}; use another language, or tell your teacher": "这台服务器无法评测 {}，请换一种语言，或告诉老师。"
  there is no such page: 没有这个页面。
  this is for the teacher: 这个页面只有老师可以使用。
  only a student can hand in work: 只有学生可以提交。
  too many requests; wait a few seconds and try again: 请求太频繁，请等几秒再试。
  open the personal link that you were given; if it no longer works, ask your teacher for a new one: 请打开发给你的个人链接；如果链接已失效，请向老师索取新链接。
  this form is out of date or from another site; load the page again: 表单已过期或来自其他网站，请重新加载页面。
  the server failed, and nothing was received; tell your teacher: 服务器出错，没有收到任何内容，请告诉老师。
  your work was not received, because the server cannot store it; tell your teacher: 服务器无法保存，没有收到你的提交，请告诉老师。
  your share of the server's disk is full; tell your teacher: 你在服务器上的存储空间已满，请告诉老师。
  too many of your attempts are waiting; try again when they are graded: 你等待评测的提交太多，请等评测完再试。
  you have no attempts left at this problem: 这道题的提交次数已用完。
  your last run has not ended yet: 上一次试运行还没有结束。
  there is no code in this: 提交的内容里没有代码。
  a file needs a plain name such as main.c; put folders into a zip: 文件名应当像 main.c 这样简单；文件夹请打包成 zip。
  "two files are called {}": "有两个文件都叫 {}。"
  "this is larger than the limit of {} MiB": "内容超过了 {} MiB 的上限。"
  "a run takes at most {} KiB of code and input": "试运行的代码和输入合计不能超过 {} KiB。"
  compile error: 编译错误
  judge error: 评测出错
