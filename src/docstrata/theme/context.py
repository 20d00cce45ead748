"""What our templates know besides MkDocs' own values. It holds nothing of other versions."""

from typing import Any

from docstrata.catalog.model import Edition
from docstrata.settings import Settings


def template_values(settings: Settings, edition: Edition) -> dict[str, Any]:
    return {"docstrata": {"version": edition.version.name, "prefix": settings.prefix}}
