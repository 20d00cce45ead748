"""Where versions lie on the branch: below the prefix, once for each language."""

from dataclasses import dataclass

from docstrata.site.result import Site


@dataclass(frozen=True)
class Layout:
    prefix: str
    roots: tuple[str, ...]
    """The folder of each translation, such as `zh/`, and last the empty path."""

    def split(self, path: str) -> tuple[str, str, str]:
        """Cut `zh/docs/1.4/a/` into `zh/docs/`, `1.4` and `a/`. Outside the prefix, the name is empty."""
        for root in self.roots:
            if path.startswith(home := root + self.prefix):
                name, _, rest = path[len(home) :].partition("/")
                return home, name, rest
        return "", "", path

    def name(self, path: str) -> str:
        return self.split(path)[1]


def layout_of(site: Site) -> Layout:
    return Layout(site.settings.prefix, (*(f"{locale}/" for locale in site.translations), ""))


def is_page(path: str) -> bool:
    return path.endswith(".html") and path.rpartition("/")[2] != "404.html"
