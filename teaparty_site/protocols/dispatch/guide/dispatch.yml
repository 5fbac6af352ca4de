title: Dispatch and its gate // 派发与闸门
lead: To dispatch is to hand a task to another agent. It takes five steps, and nothing runs until you have approved that request for that mode. // 派发，就是把任务交给另一个智能体。一共五步；在你批准“这个请求、这种模式”之前，什么都不会执行。
steps:
  Request // 请求: A file gives the goal, scope, limits, mode and one project's folder. // 用一个文件写明目标、范围、禁区、模式和项目目录。
  Approve // 批准: You approve one request for one mode. An agent never does so on its own. // 由你批准，一次一个请求、一种模式。智能体不得自行批准。
  Execute // 执行: The worker runs only if the gate opens. A dry run checks the same. // 过了闸门，执行者才动手。试运行也做同样的检查。
  Record // 记录: The result goes into a file, with no token in it. // 结果写入文件，其中不得出现任何令牌。
  Review // 审查: Check structure, diff and verification before you commit, deploy or remember. // 先看结构、差异和验证输出，再提交、部署或写入记忆。
gate: The gate // 闸门
asked: asked // 请求的模式
approved: approved // 批准的模式
runs: Runs // 放行
refused: Refused // 拒绝
modes: The modes // 各种模式
default: default // 默认
powers: [Read // 读取, Edit // 修改, Commands // 命令, Deploy // 部署]
allowed: allowed // 允许
commands:
  none: not allowed // 不允许
  verification: local checks // 仅本地验证
  approved: if approved // 仅获批的
result: Its result must have // 结果必须包含
trials: What the protocol's author tried // 协议作者做过的派发实验
trials_by: On 2026-05-18 the protocol's author had Codex dispatch five tasks to Claude Code. The results are as the author reports them; this project has not repeated the runs. // 2026-05-18，协议作者让 Codex 向 Claude Code 派发了五个任务。以下结果出自作者的记录，本项目没有复现。
experiments:
  Smoke test // 冒烟测试: In a temporary folder, with no tools. It answered `SMOKE_OK`. // 临时目录，不给工具。回复了 `SMOKE_OK`。
  Read a project // 只读理解项目: In the project's folder, with Read, Grep and Glob. It saw what the pages were for, and that outsiders lacked background. // 项目目录，可用 Read、Grep 和 Glob。看懂了页面的用途，还发现对外部读者交代得不够。
  Write and read back // 写入再读回: In a temporary folder, with Read and Write. It got `PROVIDER_WRITE_OK` back. // 临时目录，可用 Read 和 Write。读回了 `PROVIDER_WRITE_OK`。
  Query Cloudflare Pages // 查询 Cloudflare Pages: In the project's folder, with Bash and Wrangler. It got the deployment's state, and showed no token. // 项目目录，可用 Bash 和 Wrangler。查到了部署状态，输出里没有 token。
  Deploy to Cloudflare Pages // 部署到 Cloudflare Pages: With the same folder and tools. It deployed, and reported `STATUS=success`. // 目录和工具同上。完成部署，报告 `STATUS=success`。
points:
  Exit 0 proves little // 正常退出不等于做成了: A process that ends well has not thereby done usable work. That is what the review is for. // 进程顺利结束，不代表产出可用，所以才需要审查。
  One project at a time // 一次只进一个项目: The worker starts in a project's folder, never at the workspace's root, where long unattended runs hang. // 执行者从项目目录启动，绝不从工作区根目录启动：在那里长时间无人值守地运行容易卡住。
