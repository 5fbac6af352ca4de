name: Old Town
language: zh
owner: k
seats:
  k:
    title: K
    home: a.md
    url: https://example.com/
    pages_project: old-town
    gate: password
  guest:
    gate:
      kind: access
      team: oldtown
      audiences:
      - AUD
      emails:
      - k@example.com
      service_tokens:
      - ID.access
folders:
  a:
    visibility: restricted
    owner: k
    access:
      read:
      - guest
      write:
      - k
      share:
      - k
  b:
    publish: true
    draft: false
    published: true
  c:
    private: true
  d:
    access.read:
    - guest
    access.write:
    - k
    access.share:
    - k
deny:
- path: '**/health/**'
  seats:
  - guest
projects:
- ../outside
exclude:
- drafts/
attachments:
- csv
properties:
- origin
unresolved_links: redact
strict_line_breaks: true
protocol_pages: false
extra_css:
- extra.css
theme:
  name: material
  logo: logo.png
  favicon: logo.png
  icon:
    logo: material/sprout
  palette:
    primary: deep orange
    accent: teal
    scheme: slate
    media: screen
    toggle:
      name: Dark
  font: false
  extra_css:
  - extra.css
  custom_dir: theme
checks:
  unclear-access: error
  mixed-access: error
  broken-link: error
  broken-anchor: error
  ambiguous-link: error
  names-hidden-note: error
  copied-passage: error
  secret: error
  link-moves: error
  unused-rule: error
  dangling-record: error
  duplicate-fact: error
  artifact-header: error
  unknown-agent: error
  missing-upstream: error
  circular-upstream: error
  stale-artifact: error
  unverified-claim: error
  bad-table: error
  duplicate-lane: error
  lanes-overlap: error
  missing-worklog: error
  unknown-step: error
  step-cycle: error
  shared-path: error
  missing-brief: error
  dead-url: error
  site-leak: error
  stale-file: error
  bad-header: error
  bad-record: error
  bad-file: error
  symbolic-link: error
  unclosed-comment: error
  over-limit: error
