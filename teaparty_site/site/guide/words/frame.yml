guide: A drawn guide to TeaParty // TeaParty 图解
chapters: All pages of the guide // 图解目录
language: Language // 语言
previous: Previous // 上一页
next: Next // 下一页
texts: "In the protocol: // 协议原文："
manual: "In the manual: // 手册："
drawn: "See it drawn: // 图解："
