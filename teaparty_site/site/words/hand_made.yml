page_alone: ["Open in its own tab: ", 在新标签页中打开：]
page_text: [The text of this page, 本页的文字]
