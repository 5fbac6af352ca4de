name: TeaParty
seats:
  public: {home: index.md, dashboard: false, badge: false}
folders:
  .: {visibility: public}
strict_line_breaks: true
protocol_pages: true
checks: {ambiguous-link: error}
theme: {custom_dir: .teaparty/theme, extra_css: [.teaparty/docs.css]}
order:
  - index
  - Start
  - How-to
  - How-to/publish-a-vault
  - How-to/move-a-site
  - How-to/hide-a-note
  - How-to/add-a-reader
  - How-to/deploy
  - How-to/set-up-ci
  - How-to/agent-memory
  - How-to/adopt-claude
  - zh/入门
  - zh/操作指南
  - Protocol
  - Protocol/core
  - Protocol/identity
  - Protocol/access
  - Protocol/memory
  - Protocol/project
  - Protocol/context-loading
  - Protocol/lifecycle
  - Protocol/continuity
  - Protocol/routing
  - Protocol/provider-dispatch
  - 协议
  - Manual
  - Manual/glossary
  - Manual/building
  - Manual/markdown
  - Manual/properties
  - Manual/sites
  - Manual/navigation
  - Manual/addresses
  - Manual/search
  - Manual/graph
  - Manual/queries
  - Manual/bases
  - Manual/dataview
  - Manual/canvas
  - Manual/pages
  - Manual/access
  - Manual/seats
  - Manual/promise
  - Manual/checks
  - Manual/publishing
  - Manual/gate
  - Manual/mkdocs-plugin
  - Manual/recall
  - Manual/meaning
  - Manual/grep-and-graph
  - Manual/remember
  - Manual/identity
  - Manual/agents
  - Manual/walkthrough
  - Manual/setup
  - Manual/adapters
  - Manual/continuity
  - Manual/dispatch
  - Manual/handoff
  - Manual/lanes
  - Manual/team
  - Manual/upgrading
  - Manual/speed
  - Manual/architecture
  - Reference
