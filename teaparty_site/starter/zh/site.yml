# 本工作区的访问策略与设置。此文件不会发布。
name: $name
language: zh

# 每个 seat 各有一个站点。没有规则覆盖的内容只有 owner 能读。
owner: $owner
seats:
$seats

# 各文件夹的读者。笔记自己的文件头优先：identity.md 就是靠文件头设为私有的。
folders:
$folders

# 一律禁止，优先于其他规则，例如 {path: "**/health/**", seats: [family]}。
deny: []

# 完全不读取的文件，写法同 gitignore。
exclude: []

# 在每个站点（包括公开站点）里放入协议指南。
protocol_pages: true
