messages:
  is graded, but is a draft in Moodle, and was not submitted: 已评测，但在 Moodle 中仍是草稿，尚未提交
  is graded, but has changed in Moodle since the download: 已评测，但下载之后在 Moodle 中又有改动
  "is graded without Moodle's deadline '{}', which cannot be read": 已评测，但无法识别 Moodle 中的截止时间“{}”，因此未采用
