"""With a new cache, compile the theme's templates on another core, as the loop is sure to need them."""

from contextlib import AbstractContextManager, nullcontext
from functools import partial

from docstrata.core.cache import Cache
from docstrata.core.settings import Settings
from docstrata.core.workers import beside
from docstrata.theme.defaults import MATERIAL_NAMES, chosen_theme

_STARTED = "templates were compiled"


def compiling_templates(settings: Settings, cache: Cache) -> AbstractContextManager[object]:
    """Fill the cache with them for as long as the block lasts. The loop compiles any that are missing."""
    if cache.load(_STARTED) or chosen_theme(settings).get("name") not in MATERIAL_NAMES:
        return nullcontext()
    cache.save(_STARTED, "", True)
    return beside(partial(_compile, cache))


def _compile(cache: Cache) -> None:
    from mkdocs.theme import Theme

    from docstrata.engine.forks import INSTALLED_THEME
    from docstrata.engine.layout.assets import theme_assets
    from docstrata.engine.layout.templates import common_templates, our_environment

    theme_assets(cache, "")
    env = our_environment(Theme(INSTALLED_THEME), cache, with_assets=False)
    # The loop starts at the other end, so the two meet halfway.
    for name in reversed(common_templates()):
        env.get_template(name)
