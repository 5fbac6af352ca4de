title: "Continuity: entering and leaving // 连续性：入口握手与退出握手"
lead: A session ends, and its chat is gone. Two handshakes with the files let the next session carry on, whichever agent runs it. // 会话一结束，对话就散了。有了入口握手和退出握手，下一次会话无论由哪个智能体来做，都接得上。
enter: Entering, it reads // 入口握手：读
leave: Leaving, it writes // 退出握手：写
work: The session's work // 本次会话的工作
files: The files wait for the next session // 文件留给下一次会话
entering:
  Resolve the seat // 确定 seat: from the account and the device // 依据账号和设备
  Check continuity // 连续性检查: did the last session leave properly? // 上一次会话是否好好收了尾？
  Load where things stand // 载入近况: the latest session and `progress.md` // 最近的会话记录和 `progress.md`
  Read the project's protocol // 阅读项目协议: its rules and its context // 项目的规矩与上下文
  Look for dispatch results // 查看派发结果: those that nobody has reviewed // 找出还没人审查的
leaving:
  Append Done, Decided, Next // 追加完成、决定、下一步: to the seat's `sessions/YYYY-MM-DD.md` // 写入 seat 的 `sessions/YYYY-MM-DD.md`
  Update the focus // 更新当前重点: at the top of `progress.md` // 写在 `progress.md` 最上方
  Update project memory // 更新项目记忆: decisions and lessons // 记下决定与教训
  Record any dispatch result // 记录派发结果: so that it gets its review // 留待审查
  Refresh index and graph // 刷新索引与图谱: so that recall finds what is new // 让新内容也能被找到
points:
  Write for a stranger // 写给陌生人看: The next reader may be another provider, with none of this conversation. // 下一位读者可能是另一个 provider，对这次对话一无所知。
  The log belongs to the seat // 记录跟着 seat 走: Sessions are filed by seat, not by provider, so changing agents breaks no thread. // 会话按 seat 归档，而不是按 provider，所以换智能体不会断线。
