# Free late days in Chinese, in the form of ../zh.yaml.
phrases:
  "Free late days left: {{left}} of {{budget}}.": "免扣分迟交天数：共 {{budget}} 天，还剩 {{left}} 天。"
  "Free late days left: at least {{left}} of {{budget}}.": "免扣分迟交天数：共 {{budget}} 天，至少还剩 {{left}} 天。"
  "Spent on {{title}}: {{days}}.": "{{title}} 已用 {{days}} 天。"
  "Set aside for {{title}} until its mark is settled: {{days}}.": "{{title}} 的成绩确定前，为其预留 {{days}} 天。"
  Each pays for one day of lateness. They are spent in the order of your deadlines, and only on work that counts.:
    每一天可抵消一天的迟交，按你的截止时间先后使用，且只用于计入成绩的提交。

  # What handing in costs.
  Handing in now spends 1 free late day, if that work counts.: 现在提交，如果计入成绩，将使用 1 天免扣分迟交天数。
  "Handing in now spends {{spends}} free late days, if that work counts.": "现在提交，如果计入成绩，将使用 {{spends}} 天免扣分迟交天数。"
  "That includes the {{spent_already}} already spent on this assignment.": "其中包括这份作业已用的 {{spent_already}} 天。"
  "The other days cost {{percent}}% of the whole mark.": "其余天数将扣除总分的 {{percent}}%。"
  It costs no points.: 不扣分。
  "This takes days away from {{takes_from}}, so that mark may fall.": "这会占用 {{takes_from}} 正在使用的天数，其成绩可能因此降低。"
  It costs less if days that are set aside come back.: 如果预留的天数退回，扣分会更少。
  It does not count, because it earned no more, and so it spends no free late day.: 不计入成绩，因为得分没有更高，所以也不使用免扣分迟交天数。
  A late attempt never lowers this assignment's total.: 迟交的提交不会降低这份作业的总分。

  # Marks.
  "Free late days used: {{free_days}}.": "已使用 {{free_days}} 天免扣分迟交天数。"
  "Left after this assignment: {{days_left}}.": "这份作业之后还剩 {{days_left}} 天。"
  There is a total once it is settled how many free late days were left for this assignment.:
    确定这份作业还有多少免扣分迟交天数可用之后，才有总分。

  # The class table.
  "free late days: {{free_days}}": "免扣分 {{free_days}} 天"
  free late days are open: 免扣分天数未定
