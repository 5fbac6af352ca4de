title: Handoff // 交接
lead: Sub-agents share nothing but a prompt and a final message. So their work passes through Markdown files, called artifacts, and what is not on disk does not exist. // 子智能体之间除了一条提示和一条最终回复，什么都不共享。因此工作全靠称为 artifact 的 Markdown 文件传递：没落盘，就等于不存在。
agents: [Editor // 主编, Researcher // 研究员, Outliner // 结构师, Writer // 写手, Polisher // 润色师]
writes: writes // 写
caption: An example team. Each agent writes one artifact in `workspace/`, and the next one reads it. // 一个示例团队：每个智能体在 `workspace/` 里写一份 artifact，下一个智能体接着读。
header: Every core artifact starts with a header // 每份核心 artifact 都以文件头开始
call: A call to an expert states four things // 请专家时要说清四件事
things:
  What to read // 读什么: artifacts, by absolute path // 哪些 artifact，给出绝对路径
  What to write // 写什么: one artifact, by absolute path // 一份 artifact，给出绝对路径
  The goal // 目标: of this round // 这一轮要达成什么
  The constraints // 约束: that it must keep // 哪些界限不能越过
points:
  Paths, not content // 传路径，不传内容: The expert answers with the path and at most three sentences. // 专家的回复只有路径，外加至多三句话。
  One author // 一份 artifact，一个作者: Others ask for changes in `review-log.md`. // 其他人想改，就在 `review-log.md` 里提。
  Claims carry sources // 论断要有出处: "Each has `[来源: …]` (source), or is marked `[待核]` (to check) or `[未证实]` (unconfirmed). // 每个论断都附上 `[来源: …]`，否则标为 `[待核]` 或 `[未证实]`。"
