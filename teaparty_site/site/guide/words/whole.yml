title: The whole in one picture // 一图看全貌
lead: The protocol says what things mean. An adapter says how one provider carries them out. All providers then read and write the same files. // 协议规定每件事的含义，adapter 说明某个 provider 具体怎么做；所有 provider 读写的，都是同一套文件。
later: One to come // 未来的 provider
adapter: Adapter // adapter
mechanics:
  - hooks, skills, agents // 钩子、技能、子智能体
  - entry file, skills // 入口文件、技能
  - one more small file // 只需再加一个小文件
protocol: The neutral protocol // 中立协议
parts:
  Texts // 正文: core · identity · access · memory · project · context-loading · lifecycle · routing · continuity · provider-dispatch · handoff · lanes · team
  Events // 事件: session_start · session_stop · file_written
  Rules and skills // 规则与技能: how to classify, recall, review, hold a roundtable and distil a lesson // 如何分类、检索、复盘、开圆桌、提炼教训
  Roles // 角色: architect · pm · futurist · pragmatist · researcher
files:
  seats/: each identity's profile and sessions // 各身份的档案与会话记录
  projects/: work, memory and lessons // 项目的工作、记忆与教训
  parties/: ideas and roundtables // 想法与圆桌讨论
  bazaar/: patterns that projects share // 跨项目流通的经验
  vault/: atomic facts and links // 原子事实与关联
points:
  One owner for each file // 一个文件，一个主人: A fact has one home, so nobody has to ask which copy is right. // 每条事实只有一个归宿，不必再问哪一份才算数。
  The files win // 冲突时文件优先: If an agent's private memory disagrees, the files win. If you say that the memory is newer, the fact moves into the files. // 智能体的私有记忆与文件不一致时，以文件为准；除非你说那条记忆更新，那就把它写进文件。
  Lessons travel // 教训可以流通: A lesson lives in its project's `debugging.md`. When it holds elsewhere too, `bazaar/` carries it over. // 教训记在项目的 `debugging.md` 里；别处也用得上的，经 `bazaar/` 带给其他项目。
