# The teacher's pages in Chinese, in the form of ../zh.yaml.
phrases:
  "Your new link. Keep it, as the old one no longer works:": 这是你的新链接。旧链接已失效，请妥善保存：
  Regrade: 重新评测
  "Waiting to be graded: {{waiting}}.": "等待评测：{{waiting}} 份。"
  Download the gradebook: 下载成绩表
  The commonest mistakes right now: 当前最常见的错误
  Students: 学生
  Student: 学生
  One of them: 其中一份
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
  Staff: 教学人员
  "Opens {{opens}}.": "{{opens}} 开放。"
  "Closes {{closes}}.": "{{closes}} 关闭。"
  "Statements:": 题面：
  Alike programs: 相似的程序
  Mark: 批改
  "A deadline has changed, so other commits may count now for {{pull_again}}. Stop the server and pull again. A pull of a folder knows only the extensions in the assignment file.": "截止时间已更改，这些学生计分的提交可能随之改变：{{pull_again}}。请停止服务器并重新拉取。从文件夹拉取时，只会采用作业文件中的延期。"
  A regrade waits for you to accept it.: 有一次重新评测等待你确认。
  "Attempts whose score changed when the server started: {{moved}}. See whose marks moved.": "服务器启动时有 {{moved}} 次提交的得分发生变化。查看哪些成绩受到影响。"
  Released: 已发布
  Not released: 未发布
  "Since {{released}}, by {{released_by}}. Students see each new mark and comment at once.": "由 {{released_by}} 于 {{released}} 发布。之后的分数和评语学生会立即看到。"
  Each student sees secret results and marks only after their own deadline.: 每位学生要过了自己的截止时间才能看到隐藏测试的结果和成绩。
  Take the release back: 撤回发布
  Students see what a marks file gives, and nothing that was marked here.: 学生可以看到成绩文件给出的分数，看不到在这里批改的内容。
  Students see the marks file, and the marks from before the upgrade, but no newer ones.: 学生可以看到成绩文件和升级前给出的分数，看不到之后给出的。
  Students see no mark or comment of the staff's yet.: 学生还看不到教学人员给出的分数和评语。
  The results of secret tests wait for the release too.: 隐藏测试的结果也要等到发布。
  "Students with no total yet: {{count_open}}.": "还有 {{count_open}} 位学生没有总分。"
  Show every student their marks and comments now?: 现在向所有学生发布分数和评语吗？
  Release the marks: 发布成绩
  Search by name, id or team: 按姓名、学号或小组搜索
  Filter: 筛选
  All: 全部
  Need a person: 需要处理
  Not accepted: 未通过
  No work: 未提交
  Not on the roster: 不在名单上
  "Students shown:": 显示的学生数：
  Id: 学号
  Notes: 备注
  asks for another look: 申请复核
  changed since it was marked: 批改后有变化
  late, with no time: 迟交，时间未知
  override below the result: 改定的分数低于评测结果
  to mark: 待批改
  "days late: {{days}}": "迟交 {{days}} 天"
  changed by hand: 已人工调整
  Saved.: 已保存。
  Not saved yet.: 尚未保存。
  "{{file}} gives this student until {{file_due}}. What you enter here goes first.": "{{file}} 将这位学生延期至 {{file_due}}。这里填写的内容优先。"
  "{{marks_file}} gives {{file_points}}. What you enter here goes first. To take the file's points back, remove its row and regrade.": "{{marks_file}} 给了 {{file_points}} 分。这里填写的内容优先。要撤销文件中的分数，请删除那一行并重新评测。"
  "{{marks_file}} has this comment. What you enter here goes first.": "这条评语来自 {{marks_file}}。这里填写的内容优先。"
  After you edit a problem, an assignment file, the marks file, the roster or the staff file, have them read again. No mark moves until you accept it.: 修改题目、作业文件、成绩文件、学生名单或教学人员名单后，请重新读取。在你确认之前，任何成绩都不会改变。
  Read the files again: 重新读取文件
  Work or marks have changed since you read the list, so nothing was accepted. Read it again.: 在你查看列表之后，提交或分数又有变化，因此没有生效。请再看一遍。
  The files are in force.: 文件已生效。
  "Marks that moved: {{moved}}, of which {{fall}} fell.": "{{moved}} 份成绩有变化，其中 {{fall}} 份下降。"
  No mark moved.: 没有成绩变化。
  A server that starts grades work again if its problem has changed, or if it had a judge error.: 服务器启动时，会重新评测题目有改动或评测出错的提交。
  I have seen this: 我知道了
  "Grading by the new files: {{done}} of {{regraded}} attempts.": "正在按新文件评测：共 {{regraded}} 次提交，已完成 {{done}} 次。"
  "Marks that would move: {{moved}}, of which {{fall}} would fall.": "{{moved}} 份成绩将会变化，其中 {{fall}} 份下降。"
  No mark would move.: 不会有成绩变化。
  "Attempts graded again: {{regraded}}.": "重新评测了 {{regraded}} 次提交。"
  Until you accept, students are graded by the old files.: 在你确认之前，仍按旧文件评测。
  Accept: 确认
  Discard: 放弃
  "New assignments:": 新作业：
  "Joining the class:": 加入班级：
  "Leaving the class, with their work kept:": 离开班级（提交会保留）：
  Change: 变化
  Before: 之前
  After: 之后
  Assignment: 作业
  so far: 暂计
  Add an assignment: 添加作业
  Add it: 添加
  Save its file beside the other assignment files, and load this page again.: 请把它的文件和其他作业文件放在一起，再重新加载本页。
  A marker marks, and cannot change tests, deadlines or links. Each person's link is in staff-links.csv in the data folder.: 批改人只能批改，不能更改测试、截止时间或链接。每个人的链接在数据文件夹的 staff-links.csv 中。
  The link was replaced. The new one is in staff-links.csv.: 链接已更换，新链接在 staff-links.csv 中。
  Name: 姓名
  Role: 角色
  marker: 批改人
  teacher: 教师
  To share the marking, start the server with --staff and a sheet with the headings name, email and role.: 要分担批改，请用 --staff 启动服务器，并提供带有 name、email 和 role 表头的表格。
messages:
  this assignment has no deadline to extend: 这项作业没有可以延长的截止时间。
  "an extension must be later than the class's deadline, {}": "延期必须晚于全班的截止时间 {}。"
  "{} has changed this for {} to '{}'; save again to replace that": "{} 已把 {} 的这一项改为“{}”；再保存一次将覆盖该修改。"
  "{} points is above the maximum of {} for '{}'": "{0} 分超过了 {2} 的满分 {1}。"
  "cannot read '{}' as points; write a number like 8 or 7.5": "无法把“{}”当作分数；请填写 8 或 7.5 这样的数。"
  the programs are being compared; try again in a few seconds: 正在比较程序，请过几秒再试。
