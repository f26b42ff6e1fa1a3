# What a mark says of its commits, in Chinese, in the form of ../zh.yaml.
phrases:
  "From commit {{commit}}, which counts from {{time}}.": "来自提交 {{commit}}，按 {{time}} 计时。"
  It has changes that were not committed.: 其中含有未提交到仓库的改动。
  That time is not confirmed by our own clock.: 该时间未经评测系统的时钟核实。
