"""Writes the video players of React packages as the HTML elements that they end up drawing."""

import re
from urllib.parse import quote

from docstrata.dialects.docusaurus.mdx import html
from docstrata.dialects.docusaurus.mdx.element import Element
from docstrata.dialects.docusaurus.mdx.values import as_html, as_text

_YOUTUBE = re.compile(
    r"(?:youtu\.be/|youtube(?:-nocookie)?\.com/(?:embed/|shorts/|live/|watch\?(?:[^#\s]*?&)?v=))([\w-]{11})"
)
_VIMEO = re.compile(r"vimeo\.com/(?:video/)?([0-9]+)")
_START = re.compile(r"[?&#](?:t|start)=([0-9]+)s?(?!\w)")
_MEDIA_FILE = re.compile(r"\.(?:mp4|m4v|webm|mov|og[gv]|m3u8|mp3|m4a|wav)(?:[?#]|$)", re.IGNORECASE)


def write_player(element: Element) -> str:
    """Write a video player.

    `<ReactPlayer>` takes the URL of a file or of a video's page. Other hosts' videos become a link.
    """
    source = element.props.get("src") or element.props.get("url")
    url = source if isinstance(source, str) else ""
    if not url:
        element.warn(f"<{element.tag.name}> has no URL that can be read; it is left out")
        return ""
    if video := _YOUTUBE.search(url):
        start = _START.search(url)
        return _youtube_frame(element, video[1], f"?start={start[1]}" if start else "")
    if video := _VIMEO.search(url):
        return _vimeo_frame(element, video[1])
    if not _MEDIA_FILE.search(url):
        return html.write_element(element.file, "a", {"href": url}, as_html(url))
    props = {"class": "ds-video", "src": url, "controls": True, "preload": "metadata"}
    props |= {key: element.props.get(key) for key in ("loop", "muted", "poster")}
    return html.write_element(element.file, "video", props | {"autoplay": element.props.get("playing")})


def write_youtube(element: Element) -> str:
    video = as_text(element.props.get("videoId") or element.props.get("video") or element.props.get("id"))
    if element.props.get("playlist") is True:
        return _youtube_frame(element, "videoseries", f"?list={quote(video)}")
    query = as_text(element.props.get("params"))
    return _youtube_frame(element, video, query and f"?{query}")


def write_vimeo(element: Element) -> str:
    video = as_text(element.props.get("video"))
    return _vimeo_frame(element, match[1] if (match := _VIMEO.search(video)) else video)


def _youtube_frame(element: Element, video: str, query: str) -> str:
    return _frame(element, f"https://www.youtube-nocookie.com/embed/{quote(video)}{query}")


def _vimeo_frame(element: Element, video: str) -> str:
    return _frame(element, f"https://player.vimeo.com/video/{quote(video)}")


def _frame(element: Element, url: str) -> str:
    title = as_text(element.props.get("title")) or "Video"
    props = {"class": "ds-video", "src": url, "title": title, "loading": "lazy", "allowfullscreen": True}
    return html.write_element(element.file, "iframe", props)
