title: Agent Lanes // Agent Lanes 职责位
lead: A lane is a standing duty in a project. Sessions come and go, and one holds the lane at a time. The duty, its write scope and its worklog stay. // lane 是项目里的一项长期职责。会话来了又走，同一时间只有一个会话占用 lane；职责、写入范围和工作日志则一直都在。
lanes:
  research: Research // 调研
  build: Development // 开发
  review: Review // 评审
time: Time // 时间
unbound: unbound // 未绑定
binding: Binding a session to a lane // 把会话绑定到 lane
steps:
  Preview // 预览: Without `--yes`, a write is a dry run. // 不加 `--yes`，写入只是试运行。
  Save // 保存: The binding goes into `agent-lanes.md`, the registry. // 把绑定写入登记表 `agent-lanes.md`。
  Rename, if asked // 按需改名: With `--session-name`, the host gives the session a title. A failure only warns. // 给了 `--session-name`，才请宿主给会话改名；失败只是警告。
points:
  The registry is the truth // 以登记表为准: A session's title is only a convenience. It plays no part in conflicts or scopes. // 会话标题只为方便辨认，与冲突判断和写入范围无关。
  Lanes meet in one file // lane 在一个文件里交汇: Shared outputs, requests between lanes and agreements go into `shared.md`. // 共享产出、跨 lane 请求和共同约定，都写在 `shared.md` 里。
