title: A project and its context // 项目协议与上下文
lead: Say “Continue Kettle”, and the agent loads what that project declares, as far as your seat may read it. Kettle is a fictional project. // 说一句“继续 Kettle”，智能体就会载入这个项目声明的上下文，以你的 seat 能读的为限。Kettle 是一个虚构的项目。
blocks:
  project: Who owns it, and which idea it grew from // 项目归谁，源自哪个想法
  context: What to load before any work // 动手前要载入什么
  access: Who may read, write and deploy // 谁能读、写和部署
prose: Then, in prose, its purpose, stack, folder duties, hard rules, deploy rules, and how `map.md` is made and checked. // 其后用文字写明目的、技术栈、各目录的职责、硬性规则、部署规则，以及 `map.md` 如何生成和核对。
rest: The rest of the workspace is not loaded // 工作区的其余内容不载入
related: Related // 相关
required: Required // 必读
start: “Continue Kettle” // “继续 Kettle”
closed: closed to this seat // 当前 seat 无权读
points:
  Declared, not guessed // 靠声明，不靠猜: Every provider starts from the same short list. // 每个 provider 都从同一份简短的清单开始。
  Listing is not granting // 列出不等于授权: A file that the seat may not read stays closed, even if the project names it. // seat 无权读的文件，即使被项目点了名，也不会载入。
  Two kinds of path // 两种路径: Paths under `required` start at the project, and those under `related` at the workspace. // 写在 `required` 下的路径相对于项目，`related` 下的相对于工作区。
