site_name: Scheduler
site_description: The docs of a made-up job scheduler, which show what docstrata does with versions.
site_url: https://example.org/scheduler/
copyright: An example site. The scheduler that it describes is made up.

theme:
  name: material
  logo: images/logo.svg
  favicon: images/logo.svg
  features: [navigation.sections, navigation.footer, content.code.copy]

markdown_extensions:
  - admonition
  - pymdownx.highlight: {pygments_lang_class: true}
  - pymdownx.snippets
  - pymdownx.superfences
  - toc: {permalink: true}

nav:
  - Overview: index.md
  - Guide:
      - guide/install.md
      - guide/queues.md
      - guide/retries.md
      - guide/deadlines.md
  - Reference:
      - reference/job-states.md

plugins:
  - search
  - docstrata:
      prefix: docs
      pages: pages
      static: static
      versions:
        "1.0": {aliases: [lts], status: supported}
      redirects:
        /install/: /docs/latest/guide/install/
      announcement: Scheduler 2.0 retries failed jobs. [See what changed](/docs/2.0/_changes/)
      navbar:
        - {label: Docs, href: /docs/}
        - label: Project
          items:
            - {label: Contributing, href: /contributing/}
            - {label: What changed in 2.0, href: /docs/2.0/_changes/}
      footer:
        - title: Learn
          items:
            - {label: Install, href: /docs/latest/guide/install/}
            - {label: Queues, href: /docs/latest/guide/queues/}
        - title: Reference
          items:
            - {label: Job states, href: /docs/latest/reference/job-states/}
            - {label: llms.txt, href: /docs/latest/llms.txt}
        - title: Project
          items:
            - {label: Contributing, href: /contributing/}
