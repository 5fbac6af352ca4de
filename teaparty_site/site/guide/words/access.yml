title: Identity and access // 身份与权限
lead: The account authorises, and the device picks the seat. Choose below, and see who reads a note and why. Mei and her notes are fiction; the verdicts come from the code that builds this site. // 账号负责授权，设备决定 seat。在下面选一选，看看一篇笔记谁能读、为什么。小梅和她的笔记是虚构的，判定却出自构建本站的同一份代码。
account: Account // 账号
device: Device // 设备
note: Note // 笔记
accounts: ["openai:mei", "anthropic:mei"]
devices:
  phone: Own phone // 自己的手机
  laptop: Work laptop // 工作电脑
  tablet: Family tablet // 家里的平板
bindings:
  - {phone: mei, laptop: mei_work, tablet: family}
  - {phone: mei, laptop: mei_work}
bound: This pair is bound to the seat // 此账号在这台设备上的 seat 是
unbound: No binding, so no seat. The agent stops and asks you. What is left is what any visitor reads. // 没有绑定，就没有 seat，智能体会停下来问你。此时能看的，和普通访客一样。
allowed: May read // 可以读
refused: May not read // 不能读
because: Why // 原因
rules:
  header: The note's own header is the nearest statement. // 笔记自己的文件头是离它最近的声明。
  folder: The note says nothing, so its folder decides. // 笔记自己没有声明，由所在文件夹决定。
  project: A project is open to the seats that its protocol names. // 项目只对其协议中列出的 seat 开放。
  seat: A seat's folder is private, even from the workspace's owner. // seat 的文件夹是私有的，工作区的主人也不例外。
  default: No statement covers it, so only the workspace's owner reads. // 没有任何声明涉及它，因此只有工作区的主人能读。
  deny: A deny wins over every other statement. // deny 规则压过其他一切声明。
  doubt: Its `visibility` is misspelt. In doubt, nobody reads. // 它的 `visibility` 写错了。拿不准时，谁都不能读。
points:
  A deny wins // 禁止优先: Nothing in a note can undo it. // 笔记里怎么写都推翻不了它。
  Then the nearest statement // 其次看最近的声明: First the header, then the deepest folder that says something. With none, only the owner reads. // 先看文件头，再看最近一层有声明的文件夹；都没有，就只有主人能读。
  Filter first, then look // 先过滤，再查找: Recall, grep, graph, dashboard and publishing all start from what the seat may read. // 检索、grep、图谱、看板和发布，都只从该 seat 能读的内容出发。
