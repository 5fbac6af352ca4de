name: TeaParty
seats:
  public: {home: index.md}
folders:
  .: {visibility: public}
strict_line_breaks: true
protocol_pages: true
checks: {ambiguous-link: error}
theme: {custom_dir: .teaparty/theme, extra_css: [.teaparty/docs.css]}
