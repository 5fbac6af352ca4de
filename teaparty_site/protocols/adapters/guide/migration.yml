title: Migration, phase by phase // 分阶段迁移
lead: A workspace built around one provider becomes neutral in small steps. Nothing is deleted on the way. // 围绕某一个 provider 建起来的工作区，可以一小步一小步地变得中立，全程不删除任何东西。
numbers: ["0", "1", "2", "2.5", "3", "4"]
phases:
  Inventory // 盘点: Sort every file and mark what becomes of it. // 给每个文件归类，标明去向。
  Skeleton // 骨架: Lay the neutral protocol beside the old files. // 在旧文件旁建起中立协议。
  Adapters // adapter: Make each provider's entry a thin pointer. // 把各 provider 的入口改成简短的指引。
  Seats // seat: Add identity, access, continuity and dispatch. // 加入身份、权限、连续性与派发。
  Projects // 项目: Move the simplest first and the busiest last. // 最简单的先迁，最忙的最后迁。
  Audit // 审计: Find drift and what was left behind, then sync. // 查出偏离和遗漏，再同步。
inventory: The inventory asks two things of each file // 盘点时，对每个文件问两件事
questions:
  Whose is it? // 它属于谁？: [Claude-specific // Claude 专用, Codex-specific // Codex 专用, neutral // 中立, project-specific // 项目专用]
  What becomes of it? // 怎么处理它？: [move // 迁移, keep // 保留, generate // 生成, deprecate // 弃用, audit // 审计]
points:
  What the audit looks for // 审计查什么: Adapters that have drifted, projects with no protocol, and agent memory not yet moved home. // 偏离协议的 adapter、没有协议的项目，以及尚未归位的智能体记忆。
  Why the busiest goes last // 为什么最忙的放最后: Mistakes are cheapest in a quiet project. // 在清闲的项目里犯错，代价最小。
