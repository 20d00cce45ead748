format: 1
nav:
  - Overview: index.md
  - Guide:
      - guide/install.md
      - guide/queues.md
      - guide/cron.md
  - Design:
      - design/states.md
