title: What moves where // 哪些内容搬到哪里
lead: Meaning leaves each provider's files and is written once, in neutral ones. What stays behind is thin, and mostly generated. // 把规则和约定从各 provider 的文件里搬出来，只在中立文件里写一次。留在原处的只是薄薄一层，大多还是自动生成的。
before: Provider's file // provider 的文件
after: Neutral home // 中立的位置
moves:
  CLAUDE.md, AGENTS.md: [protocol/core.md, a thin generated entry stays // 原处只留生成的简短入口]
  .claude/settings.json: [protocol/events/, hooks call the three events // 钩子改为调用三个事件]
  .claude/rules/: [protocol/rules/, moved and generated back // 搬走后再生成回来]
  .claude/skills/, .agents/skills/: [protocol/skills/, tool lists and runners stay // 工具清单和运行方式留下]
  .claude/agents/: [protocol/roles/, generated from the roles // 改由角色生成]
  .claude/agent-memory/: [memory/, audited and moved home // 审计后各归其位]
target: The target layout // 目标布局
tree:
  .teaparty/:
    protocol/: meaning and adapters // 约定与 adapter
    memory/: what spans projects // 跨项目的记忆
    dispatch/: requests and results // 请求与结果
  seats/<seat>/:
    profile.md: who this is // 这是谁
    .teaparty/sessions/: daily logs // 每日记录
    .teaparty/memory/: its own memory // seat 自己的记忆
  projects/<id>/:
    map.md: a way in // 项目地图
    .teaparty/protocol.md: its rules // 项目规矩
    .teaparty/memory/: progress and lessons // 进展与教训
points:
  No third source // 不另立事实来源: An agent's own memory folder may not compete with the files. Its facts are checked and moved home. // 智能体自带的记忆目录不能与文件各执一词，其中的事实要逐条核对、归位。
  Edit the source // 要改就改源头: Change the neutral file and generate again. An audit finds generated files that have drifted. // 修改中立文件，再重新生成。生成物若偏离了源头，审计会指出来。
