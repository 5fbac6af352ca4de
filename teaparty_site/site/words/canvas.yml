canvas_empty: [This canvas is empty., 这张白板是空的。]
canvas_unnamed: [a card with no text, 没有文字的卡片]
drawing_missing: [This Excalidraw drawing has no exported picture to show., 这幅 Excalidraw 绘图没有可显示的导出图片。]
drawing_words: [Text in this drawing, 绘图中的文字]
