title: What is TeaParty? // TeaParty 是什么？
lead: TeaParty is a way for you and your AI coding agents to share one memory, kept in a folder of plain Markdown files. Change the agent, the device or the day, and the work goes on from where it stopped. // TeaParty 让你和各个 AI 编程助手（下称智能体）共用一份记忆，这份记忆就是一个装着 Markdown 文件的文件夹。换智能体、换设备、隔几天再来，工作都能从上次停下的地方接着做。
you: You // 你
later: Next agent // 下一个智能体
files: Shared files // 共享文件
without: Without it // 没有它
without_text: Each agent keeps a private memory. You explain everything again, and the copies drift apart. // 每个智能体各记各的。同一件事要反复交代，几份记忆还越差越远。
with: With it // 有了它
with_text: Everyone pours from one pot. What one agent learns today, another knows tomorrow. // 大家共饮一壶茶。这个智能体今天学到的，那个智能体明天就知道。
memories:
  - We ship on Friday // 周五发布
  - We ship on Monday // 周一发布
  - Ship what? // 发布什么？
points:
  Files are the truth // 以文件为准: Decisions, progress and lessons are text that you can read, edit and keep in git. // 决定、进展和教训都是纯文本，你能读、能改，也能放进 git。
  No provider owns it // 不绑定任何一家: A provider is an agent product, such as Claude Code or Codex. Each joins through a thin adapter. // Claude Code、Codex 这类智能体产品称为 provider，各自通过一层很薄的 adapter 接入。
  Each seat sees its share // 各 seat 各看各的: A seat is one identity, such as you at work. Its site, search and graph hold only what it may read. // seat 就是一种身份，比如“上班时的你”。它的站点、搜索和图谱里，只有它有权读的内容。
