"""The files that count as attachments, by their ending."""

MEDIA = {
    **dict.fromkeys(("png", "jpg", "jpeg", "gif", "webp", "avif", "svg", "bmp", "ico"), "image"),
    **dict.fromkeys(("heic", "tif", "tiff", "jfif", "apng"), "image"),
    **dict.fromkeys(("mp3", "wav", "m4a", "ogg", "oga", "opus", "flac", "aac", "3gp"), "audio"),
    **dict.fromkeys(("mp4", "webm", "ogv", "mov", "mkv", "m4v"), "video"),
    "pdf": "pdf",
}
