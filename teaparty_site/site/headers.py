"""The HTTP headers of a site: for `_headers`, the gate and the preview alike."""

import base64
import hashlib

from teaparty_site.notes.web_media import PLAYER_ORIGINS

# A 404 page is served at any depth and under any sub-path, so it has to look for its own root.
FIND_HOME = (
    "(async()=>{for(let u=new URL('.',location.href);;u=new URL('..',u)){"
    "if(u.pathname=='/'||(await fetch(new URL('graph.json',u),{method:'HEAD'})).ok){"
    "document.querySelector('a').href=u;return}}})()"
)
_FIND_HOME_HASH = base64.b64encode(hashlib.sha256(FIND_HOME.encode()).digest()).decode()

_POLICY = (
    "default-src 'none'",
    f"script-src 'self' 'sha256-{_FIND_HOME_HASH}'",
    "style-src 'self' 'unsafe-inline'",  # KaTeX and Mermaid position what they draw inline
    "img-src 'self' data: https:",  # a note may show a picture from elsewhere
    "media-src 'self' https:",
    "font-src 'self' data:",
    "connect-src 'self'",
    "worker-src 'self'",
    f"frame-src 'self' {' '.join(PLAYER_ORIGINS)}",  # a video's card loads its player on a click
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'self'",
)

HAND_MADE = "-/pages/"  # where hand-made pages stand
# Their own scripts run, inline ones too. They load nothing from another host.
PAGE_POLICY = "; ".join(
    (
        "default-src 'self' data: blob:",
        "script-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:",
        "style-src 'self' 'unsafe-inline' data: blob:",
        "base-uri 'self'",
        "form-action 'none'",
        "frame-ancestors 'self'",
    )
)

SIGN_IN_POLICY = "; ".join(
    (
        "default-src 'none'",
        "style-src 'unsafe-inline'",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'self'",
    )
)


def site_headers(public: bool) -> dict[str, str]:
    headers = {
        "Content-Security-Policy": "; ".join(_POLICY),
        "X-Content-Type-Options": "nosniff",
        "Cross-Origin-Opener-Policy": "same-origin",
        "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
    }
    if public:
        return headers
    return headers | {
        "X-Robots-Tag": "noindex, nofollow",
        "Referrer-Policy": "no-referrer",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Cache-Control": "private, no-cache",
    }


def headers_file(public: bool, has_pages: bool = False) -> bytes:
    lines = ["/*", *(f"  {name}: {value}" for name, value in site_headers(public).items())]
    if not public:
        lines.append("  ! Access-Control-Allow-Origin")  # Cloudflare's default is `*`
    if has_pages:
        # Cloudflare joins a repeated header, and both policies would hold: remove the site's first.
        name = "Content-Security-Policy"
        lines += f"/{HAND_MADE}*", f"  ! {name}", f"  {name}: {PAGE_POLICY}"
    return "\n".join([*lines, ""]).encode()
