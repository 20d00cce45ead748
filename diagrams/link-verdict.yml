title: The verdict on an external link
file: src/docstrata/links/verdicts.yml
