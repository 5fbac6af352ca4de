# Old Town is fiction: its people, places, companies and figures are invented.
name: Old Town
language: en
owner: k
seats:
  k: {title: K}
  work_k: {title: Work, home: projects/amber/map.md}
  home_shared: {title: 家里的平板, home: family/本周.md}
  public: {home: welcome.md}
folders:
  garden: {visibility: public}
  bazaar: {visibility: shared}
  .teaparty/protocol: {visibility: shared}
  family: {visibility: restricted, access: {read: [home_shared]}}
  parties/career: {visibility: restricted, access: {read: [work_k]}}
  parties/product: {visibility: restricted, access: {read: [work_k]}}
  parties/life: {visibility: restricted, access: {read: [home_shared]}}
deny:
  - {path: "**/health/**", seats: [home_shared]}
pages: [garden/cooling/]
exclude: [Templates/]
strict_line_breaks: true
protocol_pages: true
