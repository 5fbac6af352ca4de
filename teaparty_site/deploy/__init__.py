"""Publishing to Cloudflare Pages: check every site, ready its project, upload, probe."""
