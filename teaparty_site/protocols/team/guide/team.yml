title: The project team // 项目团队
lead: A brainstormer lays the project out, one coordinator keeps it moving, and numbered parts build it. State lives in files, and a message is sent only when someone must act. // 头脑风暴智能体规划项目，一位协调者推动进度，各个编号的部分负责实现。状态都记在文件里，只有需要对方行动时才发消息。
brainstormer: The brainstormer writes the scope, the parts and their briefs // 头脑风暴智能体写好范围、分工和各部分的简报
actors: [Part 1 // 部分 1, Coordinator // 协调者, Part 2 // 部分 2]
messages:
  START P1.1: nothing stands in its way // 前置条件已齐
  DONE P1.1 a41f9c2: the step is merged // 这一步已合并
  START P2.1: what it needs is now there // 它依赖的已就绪
  IFACE: a contract changed // 契约有变
  BLOCKED: no way on and no workaround // 走不通，也绕不开
  DECISION: the user has decided // 用户已作决定
  REQ R7: a request, in the user's words // 转来用户的请求
  ISSUES 2: two new lines for you in ISSUES.md // ISSUES.md 里有两行新问题归你
  STOP: commit to your branch, and pause // 提交到自己的分支，暂停
  RESUME: read the files again, and go on // 重读文件，继续
  ASK: an answer is needed // 需要回答
files:
  SCOPE.md: goal and decisions // 目标与决定
  PARTS.md: who owns what // 谁负责什么
  STATUS.md: states and Need user // 状态与待你决定的事
  REQUESTS.md: the user's own words // 用户的原话
  ISSUES.md: append only // 只追加，不改写
points:
  Short messages // 消息要短: One tag, at most 2 lines and 300 characters. Only `ASK` gets a reply. // 以一个标签开头，至多 2 行、300 个字符。只有 `ASK` 需要回复。
  Many writers, no lost work // 多人同写，互不覆盖: A stale write to `team/` is refused, and no file is overwritten whole. // 基于旧内容对 `team/` 的写入会被拒绝，文件也从不整份覆盖。
  A patrol // 巡逻: It lists blocked parts, active ones quiet for 45 minutes, and what waits for you. // 列出受阻的部分、45 分钟没有动静的活跃部分，以及等你处理的事项。
