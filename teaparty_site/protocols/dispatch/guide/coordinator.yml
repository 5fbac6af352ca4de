title: Do it, or hand it over? // 自己做，还是交出去？
lead: The coordinator, usually Codex, is the agent that you talk to. It does a task itself when it can, and calls a worker, usually Claude Code, only for a real advantage. // 协调者是与你对话的那个智能体，通常是 Codex。能自己做的就自己做；只有确实更有优势时，才交给执行者，通常是 Claude Code。
task: A task reaches the coordinator // 协调者接到任务
question: Has a worker a real advantage? // 执行者确有优势吗？
none: "No // 没有"
some: "Yes // 有"
itself: Do it here // 自己做
itself_text: The usual answer. No request to write, no context to rebuild, no wait. // 多数时候如此。不用写请求，不用重建上下文，也不用等。
hand: Hand it over // 交出去
advantages:
  A tool // 工具: only the worker has it // 只有执行者才有
  A warm context // 现成的上下文: it knows this code already // 它已熟悉这份代码
  A channel // 渠道: it can reach the service // 它连得上所需的服务
  Deep reasoning // 深度推理: the problem calls for it // 问题确实需要
  Parallel work // 并行: safe to do side by side // 同时进行也不冲突
  Quota // 额度: it has some to spare // 它还有余量
end: The coordinator checks the work and answers to you // 协调者检查成果，向你交代
points:
  Handing over has a price // 转交有成本: It takes a request, your approval and a review. The advantage must be worth all three. // 要写请求、等你批准、再做审查。优势得抵得上这三样。
  Roles, not brands // 分的是角色，不是品牌: Any provider with an adapter can take either role. // 只要有 adapter，任何 provider 都能担任其中任一角色。
